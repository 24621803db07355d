/** Keeps the head and the tail of a long text, where errors and conclusions usually are, and marks the gap. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  const clipped = `${text.slice(0, half)}\n[… ${text.length - 2 * half} characters left out …]\n${text.slice(text.length - half)}`;
  // A cut can fall inside an emoji, and some providers refuse half of one.
  return clipped.toWellFormed();
}
