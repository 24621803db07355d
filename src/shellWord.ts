/** A word as a user must type it in this system's shell. */
export function shellWord(word: string, platform: NodeJS.Platform = process.platform): string {
  if (/^[\w@+:./-]+$/.test(word)) return word;
  return platform === "win32" ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}
