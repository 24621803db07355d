import type { Span } from "./anchor";

/** Reads one kind of file. The outline and its values' `uses` are good until the next call. */
export type Format = (source: string) => Outline;

/** The values of a source or data file, as far as it parses. */
export interface Outline {
  entries: Entry[];
  faults: Fault[];
  /** In code a name may leave out its scopes. In data it is the whole path. */
  takesShortNames: boolean;
  /** Undefined outside any string. It may be a partial one. */
  stringAt(offset: number): StringValue | undefined;
  /** The whole ones. @param isWanted spares the decoding of the others */
  strings(isWanted?: (opening: Span) => boolean): StringValue[];
  /** The expressions around an offset, from the smallest up to its statement. */
  around(offset: number): Span[];
}

/** A place that doesn't parse. */
export interface Fault extends Span {
  message: string;
  /** The parser only knows that it is somewhere in the span. */
  isVague?: boolean;
}

/** A named value. The span is the value's. */
export interface Entry extends Span {
  path: readonly string[];
  /** Where the last part of its name is written. An item of a list has none. */
  key?: Span;
  /** A function's docstring and its result both go by the function's name. */
  kind?: "docstring" | "result" | "argument";
  string(): StringValue | undefined;
}

export interface StringValue extends Span {
  /** What the program gets, with each interpolation as it is written. */
  text: string;
  interpolations: readonly string[];
  /** Where it stands in the code, if its text lies elsewhere, as a heredoc's does. No rewrite moves this. */
  opensAt?: number;
  /** It is added to something that is not a string. */
  isPartial?: boolean;
  /** Its lines are the file's, so the code's indentation is a part of its text. */
  keepsIndentation?: boolean;
  /** Where it is written, and then wherever the file mentions its name. */
  uses?(): Use[];
  /** Ways to hold another text, the nearest first. Any may be wrong: only reading the result again can tell. */
  rewrites(text: string): Iterable<Rewrite>;
}

/** The kind of fields that a program fills in a text. Outside a field, their marks must be doubled. */
export type Marks = "braces" | "percent" | "dollar";

/** What one statement does with a string. */
export interface Use {
  /** The keys and variables that it is put under, the nearest first. */
  names: string[];
  /** What it is passed to, the nearest first. */
  calls: string[];
  /** In lower case, if it is the text of a chat message. */
  role?: string;
  /** The kind of fields that are filled in it here. Undefined where the code doesn't show. */
  filling?: Marks | "none";
  /** It is a docstring, and this is whether its function or class is handed to a model. */
  documentsTool?: boolean;
}

export interface Rewrite extends Span {
  source: string;
}

export class Unreadable extends Error {
  constructor(
    message: string,
    readonly offset?: number,
    /** The message says what to do, so it takes no other advice. */
    readonly hasAdvice = false,
  ) {
    super(message);
  }
}

/** Undefined where `read` finds the text unreadable. */
export function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

/** A fault on a value's own lines may have cut it short. One elsewhere is no concern of it. */
export function requireSound({ faults }: Outline, source: string, { start, end }: Span): void {
  const lineEnd = source.indexOf("\n", Math.max(start, end - 1));
  const [from, to] = [source.lastIndexOf("\n", start) + 1, lineEnd < 0 ? source.length : lineEnd];
  const fault = faults.find((one) => !one.isVague && from <= one.start && one.start <= Math.max(to, end));
  if (fault) throw new Unreadable(fault.message, fault.start);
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
