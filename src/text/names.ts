/** Whether a text holds a name as whole words, in any case and with any marks between them. */
export function names(text: string, name: string): boolean {
  return spaced(text).includes(spaced(name));
}

function spaced(text: string): string {
  return ` ${text.toLowerCase()} `.replace(/[^\p{L}\p{N}]+/gu, " ");
}
