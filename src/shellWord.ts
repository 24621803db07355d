/** A word as a user must type it in this system's shell. */
export function shellWord(word: string): string {
  if (/^[\w@+:./-]+$/.test(word)) return word;
  return process.platform === "win32"
    ? `"${word.replaceAll('"', '""')}"`
    : `'${word.replaceAll("'", `'\\''`)}'`;
}
