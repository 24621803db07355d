/** Every control character but a tab and a line ending. */
const CONTROL = /(?!\r\n)[^\P{Cc}\n\t]/gu;

/** With each character that could steer a terminal spelt out, as in `\x1b`. */
export function withControlsShown(text: string): string {
  return text.replace(CONTROL, (control) => `\\x${codeOf(control, 2)}`);
}

/** JSON leaves DEL and the C1 controls as they are, and some terminals obey those. */
export function jsonWithoutControls(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replace(CONTROL, (control) => `\\u${codeOf(control, 4)}`);
}

function codeOf(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, "0");
}
