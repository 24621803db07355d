import type { Reading, Speller } from "./piece";

/** What an editor, git or a compiler would change or refuse if it stood in a file as itself. */
export const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Zl}\p{Zp}\p{Cs}\uFEFF\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069]/u;

const LETTERS: Record<string, string> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  s: " ",
  t: "\t",
  v: "\v",
};

/**
 * @param letters those that stand for a control character, as the n in `\n`
 * @param others a pattern for all else that may follow the backslash
 */
export function backslashes(letters: string, others: RegExp): Reading {
  const textOf = (source: string): string => {
    const body = source.slice(1);
    const digits = /^(?:x|u+|U)\{?([\da-fA-F_]+)\}?$/.exec(body)?.[1]?.replaceAll("_", "");
    if (digits) return String.fromCodePoint(Math.min(parseInt(digits, 16), 0x10ffff));
    if (/^[0-7]+$/.test(body)) return String.fromCharCode(parseInt(body, 8));
    if (body.trim() === "" && body.includes("\n")) return "";
    return (letters.includes(body) ? LETTERS[body] : undefined) ?? body;
  };
  return [new RegExp(`\\\\(?:[${letters}]|${others.source})`, "yu"), textOf];
}

/** Hexadecimal and octal escapes that are bytes, of which a character may take several. */
export function byteEscapes(afterBackslash: RegExp): Reading {
  const textOf = (source: string): string => {
    const bytes = source.split("\\").slice(1);
    const numbers = bytes.map((byte) =>
      byte.startsWith("x") ? parseInt(byte.slice(1), 16) : parseInt(byte, 8),
    );
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(numbers));
  };
  return [new RegExp(`(?:\\\\(?:${afterBackslash.source}))+`, "y"), textOf];
}

export const DOUBLED_BRACES: Reading = [/\{\{|\}\}/y, (source) => source.slice(1)];

/** @param quote the closing quote. One of three characters can hold lines, and its character alone. */
export function escaping(quote: string, holdsLines = quote.length > 1, byCode = unicodeEscape): Speller {
  return (character, rest) => {
    if (character === "\\" || closes(quote, character, rest)) return `\\${character}`;
    if (character === "\r") return "\\r";
    if (!holdsLines && (character === "\n" || character === "\t")) return character === "\n" ? "\\n" : "\\t";
    return UNPRINTABLE.test(character) ? byCode(character.charCodeAt(0)) : character;
  };
}

export function verbatim(quote: string, holdsLines: boolean): Speller {
  return (character, rest) =>
    closes(quote, character, rest) || UNPRINTABLE.test(character) || (character === "\n" && !holdsLines)
      ? undefined
      : character;
}

export function doubling(characters: string, spell: Speller): Speller {
  return (character, rest) =>
    characters.includes(character) ? character + character : spell(character, rest);
}

/** At the end of a piece, the close itself supplies the rest of the quote. */
function closes(quote: string, character: string, rest: string): boolean {
  return (character + rest + quote).startsWith(quote);
}

export function unicodeEscape(code: number): string {
  return `\\u${code.toString(16).padStart(4, "0")}`;
}
