import type { Span } from "./anchor";

/** Reads one kind of file. The outline is good until the next call, and throws `Unreadable` if the text doesn't parse. */
export type Format = (source: string) => Outline;

/** The values of a source or data file. */
export interface Outline {
  entries: Entry[];
  /** In code a name may leave out its scopes. In data it is the whole path. */
  takesShortNames: boolean;
  /** Undefined outside any string. Throws `Unreadable` in one that is built at run time. */
  stringAt(offset: number): StringValue | undefined;
  strings(): StringValue[];
}

/** A named value. The span is the value's. */
export interface Entry extends Span {
  path: readonly string[];
  /** Where the last part of its name is written. An item of a list has none. */
  key?: Span;
  string(): StringValue | undefined;
}

export interface StringValue extends Span {
  /** What the program gets, with each interpolation as it is written. */
  text: string;
  interpolations: readonly string[];
  /** Where it stands in the code, if its text lies elsewhere, as a heredoc's does. No rewrite moves this. */
  opensAt?: number;
  /** Ways to hold another text, the nearest first. Any may be wrong: only reading the result again can tell. */
  rewrites(text: string): Iterable<Rewrite>;
}

export interface Rewrite extends Span {
  source: string;
}

export class Unreadable extends Error {
  constructor(
    message: string,
    readonly offset?: number,
  ) {
    super(message);
  }
}

export function dataOutline(entries: Entry[]): Outline {
  return {
    entries,
    takesShortNames: false,
    stringAt: (offset) => entries.findLast(({ start, end }) => start <= offset && offset <= end)?.string(),
    strings: () => entries.flatMap((entry) => entry.string() ?? []),
  };
}

/** A review reads the same text many times over. */
export function rememberingLast(format: Format): Format {
  let last: { source: string; outline: Outline } | undefined;
  return (source) => {
    if (last?.source !== source) {
      last = undefined;
      last = { source, outline: format(source) };
    }
    return last.outline;
  };
}
