import type { Span } from "../anchor";

/** One quoted part of a string. Several may be joined into one value. */
export interface Piece extends Span {
  quoting: Quoting;
  atoms: Atom[];
  /** Other quotings, for a text that its own can't hold. */
  fallbacks: Quoting[];
}

/** The least of a string that can change by itself: a character, an escape or an interpolation. */
export interface Atom {
  source: string;
  text: string;
  isInterpolation?: boolean;
}

export interface Quoting {
  open: string;
  close: string;
  /** Undefined if it can't hold the character. @param rest a few of the characters that follow in the piece */
  spell: Speller;
  /** Present if it takes interpolations. */
  interpolate?: (written: string) => string;
  /** Goes before each line with text, and is no part of the value. */
  indent?: string;
  /** Goes before the close, where that starts a line. */
  closingIndent?: string;
  /** The first line follows the open, and takes no indent. */
  startsInline?: boolean;
  /** Goes before the close of a text of several lines. */
  beforeLongClose?: string;
}

export type Speller = (character: string, rest: string) => string | undefined;

/** A sticky pattern, and the text that a match stands for. */
export type Reading = [pattern: RegExp, text: (source: string) => string];

/** @param holes the interpolations, by their place in `source` */
export function atomsOf(
  source: string,
  { start, end }: Span,
  readings: readonly Reading[],
  holes: readonly (Span & { text?: string })[] = [],
): Atom[] {
  const atoms: Atom[] = [];
  let from = start;
  for (const hole of [...holes, undefined]) {
    const plain = source.slice(from, hole?.start ?? end);
    for (let at = 0; at < plain.length; at += atoms.at(-1)?.source.length ?? 1)
      atoms.push(atomAt(plain, at, readings));
    if (!hole) break;
    const written = source.slice(hole.start, hole.end);
    atoms.push({ source: written, text: hole.text ?? written, isInterpolation: true });
    from = hole.end;
  }
  return atoms;
}

function atomAt(plain: string, at: number, readings: readonly Reading[]): Atom {
  for (const [pattern, textOf] of readings) {
    pattern.lastIndex = at;
    const [source] = pattern.exec(plain) ?? [];
    if (source) return { source, text: textOf(source) };
  }
  const character = String.fromCodePoint(plain.codePointAt(at) ?? 0);
  return { source: character, text: character };
}

export function textOfAtoms(atoms: readonly Atom[]): string {
  return atoms.map(({ text }) => text).join("");
}

/** Each line with its line break. */
export function linesOfAtoms(atoms: readonly Atom[]): Atom[][] {
  const lines: Atom[][] = [[]];
  for (const atom of atoms) {
    lines.at(-1)?.push(atom);
    if (atom.text === "\n") lines.push([]);
  }
  return lines;
}

/**
 * Takes the margin off each line, for `Quoting.indent` to put back.
 * @param blanksLines a line of only white space has no text, however long it is
 */
export function outdented(
  atoms: readonly Atom[],
  margin: number,
  startsLine: (previous: Atom) => boolean,
  blanksLines: boolean,
): Atom[] {
  const kept: Atom[] = [];
  for (let at = 0; at < atoms.length;) {
    let text = at;
    while (/^[^\S\n]$/.test(atoms[text]?.source ?? "")) text++;
    const next = atoms[text];
    const isBlank = next === undefined || next.text === "\n";
    const taken = isBlank && blanksLines ? text - at : Math.min(margin, text - at);
    const space = atoms.slice(at, at + taken).map(({ source }) => source);
    let end = text;
    while (end < atoms.length && !startsLine(atoms[end++] as Atom));
    const line = atoms.slice(at + taken, end);
    // No indent is put back on a blank line or a continued one, so there it stays with its neighbour.
    const [first, previous] = [line[0], kept.at(-1)];
    if (previous?.text === "")
      kept[kept.length - 1] = { ...previous, source: previous.source + space.join("") };
    else if (first?.text === "\n") line[0] = { ...first, source: space.join("") + first.source };
    for (const atom of line) kept.push(atom);
    at = end;
  }
  return kept;
}
