/** A text that is printed within a text that is printed again has its backslashes doubled each time. */
const BACKSLASHES = "\\\\{1,8}";
const LETTERS: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t" };

/** The source of a pattern that finds a value however JSON, Python, a shell, a URL or HTML escapes it. */
export function spellingsOf(value: string): string {
  // A .env file's own escapes may or may not have been read, so a backslash may also be gone.
  return value.replace(/\\+|[^a-zA-Z\d]/gu, (found) =>
    found.startsWith("\\") ? "(?:\\\\|%(?:25)?5[Cc]){0,32}" : `(?:${spellingsOfMark(found).join("|")})`,
  );
}

/** The value in base64, as in a Basic header: one for each place in a group of three bytes at which it may start. */
export function inBase64(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2].map((skipped) =>
    bytes.toString("base64", skipped, bytes.length - ((bytes.length - skipped) % 3)),
  );
}

function spellingsOfMark(mark: string): string[] {
  const [bytes, units] = [[...Buffer.from(mark)], mark.split("").map((unit) => unit.charCodeAt(0))];
  const each = (prefix: string, codes: number[], digits: number): string =>
    codes.map((code) => prefix + inEitherCase(hex(code, digits))).join("");
  const letter = LETTERS[mark];
  return [
    `(?:${BACKSLASHES})?${units.map((unit) => `\\u${hex(unit, 4)}`).join("")}`,
    each("%(?:25)?", bytes, 2),
    each(`${BACKSLASHES}u`, units, 4),
    each(`${BACKSLASHES}x`, bytes, 2),
    ...(bytes.length > 1 ? [each(`${BACKSLASHES}x`, units, 2)] : []),
    "&#?\\w{2,7};",
    ...(letter ? [BACKSLASHES + letter] : []),
    ...(mark === " " ? ["\\+"] : []),
    ...(mark === "'" ? ["'\\\\''", `'"'"'`] : []),
  ];
}

function hex(code: number, digits: number): string {
  return code.toString(16).padStart(digits, "0");
}

function inEitherCase(digits: string): string {
  return digits.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}
