import { timesIn } from "../text/lines";
import type { Span } from "./anchor";
import { marginOf } from "./fit";
import { loneMarkIn, marksOf } from "./marks";
import { Names } from "./names";
import {
  readable,
  requireSound,
  Unreadable,
  type Format,
  type Marks,
  type Rewrite,
  type StringValue,
} from "./outline";

/** A target as it stands in one text of its file. */
export interface Place extends Span {
  /** Decoded, as a model sees it. */
  text: string;
  interpolations: readonly string[];
  /** Whether the file spells it in some other way than `text`. */
  isEncoded: boolean;
  /** See `StringValue`. */
  opensAt?: number;
  /** The kind of fields that the program fills in it later. */
  marks?: Marks;
  /** The indentation that its lines share, where that is a part of its text. */
  margin?: string;
  /** Of the chat message that it is the text of. */
  role?: string;
  /** The whole file holding another text. Throws `Unreadable` unless that reads back exactly. */
  fileWith(text: string): string;
}

export function plainPlace(source: string, { start, end }: Span): Place {
  return {
    start,
    end,
    text: source.slice(start, end),
    interpolations: [],
    isEncoded: false,
    fileWith: (text) => rewritten(source, { start, end, source: text }),
  };
}

export function stringPlace(format: Format, name: string, source: string, value: StringValue): Place {
  const { start, end, opensAt, text: before, interpolations } = value;
  const outline = format(source);
  requireSound(outline, source, value);
  const uses = value.uses?.() ?? [];
  const marks = marksOf(name, value, uses);
  const count = (list: readonly string[], one: string): number =>
    list.filter((other) => other === one).length;
  const holds = (file: string, text: string): boolean => {
    const read = readable(() => {
      const written = format(file);
      const value = written.stringAt(opensAt ?? start);
      if (value) requireSound(written, file, value);
      return written.faults.length > 0 && outline.faults.length === 0 ? undefined : value;
    });
    if (read?.text !== text || !read.interpolations.every((one) => interpolations.includes(one)))
      return false;
    // A string may also quote an interpolation as mere text, and then it may go on doing so.
    const asText = (one: string): number => timesIn(before, one) - count(interpolations, one);
    return interpolations.every(
      (one) =>
        count(read.interpolations, one) >=
        Math.max(Math.min(1, timesIn(text, one)), timesIn(text, one) - asText(one)),
    );
  };
  const fileWith = (text: string): string => {
    if (text === before) return source;
    const lone = marks && loneMarkIn(marks, { text, interpolations });
    if (lone)
      throw new Unreadable(
        `the program fills this string, and would fail on the new text's lone ${lone}`,
        start,
      );
    if (text.isWellFormed()) {
      for (const rewrite of value.rewrites(text)) {
        const file = rewritten(source, rewrite);
        if (holds(file, text)) return file;
      }
    }
    throw new Unreadable("no form of this string holds the new text exactly", start);
  };
  const margin = value.keepsIndentation ? marginOf(before) : undefined;
  const role = uses[0]?.role;
  return {
    start,
    end,
    opensAt,
    text: before,
    interpolations,
    marks,
    margin,
    role,
    isEncoded: true,
    fileWith,
  };
}

/** Numbers that may stand apart in the file, as one JSON object. */
export function numbersPlace(
  format: Format,
  source: string,
  parent: string | undefined,
  keys: readonly string[],
): Place {
  const numbersIn = (file: string): (Span & { key: string; value: number })[] =>
    keys.map((key) => {
      const name = parent === undefined ? key : `${parent}.${key}`;
      const { start, end } = new Names(format(file), "", file).entry(name);
      requireSound(format(file), file, { start, end });
      const value = Number(file.slice(start, end) || NaN);
      if (!Number.isFinite(value)) throw new Unreadable(`${name} is not a plain number`, start);
      return { key, value, start, end };
    });
  const textOf = (file: string): string =>
    JSON.stringify(Object.fromEntries(numbersIn(file).map(({ key, value }) => [key, value])), undefined, 2);
  const numbers = numbersIn(source).sort((one, other) => other.start - one.start);
  const { start = 0, end = 0 } = numbers.at(-1) ?? {};

  const fileWith = (text: string): string => {
    const wanted = new Map(
      [...text.matchAll(/"(.+)":\s*(-?[\d.e+-]+)/g)].map(([, key, digits]) => [key, Number(digits)]),
    );
    const file = numbers.reduce((file, { key, value, ...span }) => {
      const next = wanted.get(key) ?? value;
      // In a typed language, 1 is not 1.0.
      const point = Number.isInteger(next) && source.slice(span.start, span.end).includes(".") ? ".0" : "";
      return next === value ? file : rewritten(file, { ...span, source: `${next}${point}` });
    }, source);
    const linesOf = (json: string): string => json.replaceAll(",", "").trim();
    if (linesOf(textOf(file)) !== linesOf(text))
      throw new Unreadable("these are not the same settings, one value each", start);
    return file;
  };
  return { start, end, text: textOf(source), interpolations: [], isEncoded: true, fileWith };
}

/** Where each line of the text starts in the file. Letters and digits come in the same order in any encoding. */
export function lineStartsOf(source: string, { start, end, text, isEncoded }: Place): number[] {
  let at = start;
  return text.split("\n").map((line) => {
    if (!isEncoded) return (at += line.length + 1) - line.length - 1;
    let first: number | undefined;
    for (const [word] of line.matchAll(/[A-Za-z0-9]+|[^\p{ASCII}\s]/gu)) {
      const found = source.slice(at, end).indexOf(word);
      if (found < 0) continue;
      first ??= at + found;
      at += found + word.length;
    }
    const nextLine = source.indexOf("\n", at) + 1;
    if (first === undefined && nextLine > 0 && nextLine < end && at > start) at = nextLine;
    return first ?? at;
  });
}

function rewritten(file: string, { start, end, source }: Rewrite): string {
  return file.slice(0, start) + source + file.slice(end);
}
