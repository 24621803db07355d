import { Problem } from "../problem";
import { holds, type Span } from "./anchor";
import { isMarkdown, isWholePrompt } from "./fileKinds";
import { bodyStartOf } from "./formats";
import { isLikeAPrompt } from "./likely";
import { distinctAnchorOf } from "./literalAnchor";
import type { Names } from "./names";
import { requireSound, type Outline, type StringValue } from "./outline";
import { stringsAt, valueStringsIn } from "./stringsAt";
import type { Target } from "./target";
import { selectionTarget } from "./targetAt";
import type { TargetFile } from "./targetFile";

/** What a cursor or a selection points at. */
export interface Pointed {
  /** Undefined if the user must be asked. It is never the whole of a source file. */
  sure?: Target;
  /** The one string that is pointed at, however short it is. */
  string?: FoundString;
  /** The strings that may be meant. */
  near: FoundString[];
  /** Where it is unsure: the file's other strings that look like prompts. */
  others: FoundString[];
  /** The selection as it is written, or else the whole file. */
  plain: Target;
  /** Why the strings here can't be read. */
  problem?: Problem;
}

export interface FoundString extends Span {
  target: Target;
  text: string;
}

/** More than anyone reads in a list. Naming a string takes a pass over the file. */
const MOST_STRINGS_OFFERED = 50;

/** @param given undefined where the file is not in the active editor */
export function promptAt(reader: TargetFile, source: string, given: Span | undefined): Pointed {
  const { file } = reader;
  const plain = selectionTarget(file, source, given);
  const selected = given ? source.slice(given.start, given.end).trim() : "";
  const span = selected === "" || plain.anchor ? given : undefined;
  const isWhole = isWholePrompt(file, source);
  // A double click selects a word, and that points as a cursor does.
  const selectsText = plain.anchor !== undefined && isLikeAPrompt(selected);
  const unread: Pointed = { near: [], others: [], plain, sure: isWhole || selectsText ? plain : undefined };
  if (isWhole && (!span || (isMarkdown(file) && !isInHeader(source, span)))) return unread;

  const read = (outline: Outline, names: Names): Pointed => {
    const all = valueStringsIn(outline);
    const found = (values: StringValue[]): FoundString[] =>
      nearest(values, span?.start ?? 0).map((value) => foundString(file, source, names, value, all));
    const isAround = (value: Span): boolean => span !== undefined && holds(value, span);
    const values = (span ? stringsAt(outline, names, source, span) : []).filter(
      (value) => !isWhole || isAround(value) || isLikeAPrompt(value.text),
    );
    if (values.length === 0 && unread.sure) return unread;
    if (values.length === 0 && span) requireSound(outline, source, span);
    const near = found(values);
    const string = near.find((one) => near.length === 1 && (!selectsText || isAround(one)));
    if (string && isLikeAPrompt(string.text)) return { ...unread, near, string, sure: string.target };
    const starts = new Set(values.map(({ start }) => start));
    const others = all.filter(({ start, text }) => !starts.has(start) && isLikeAPrompt(text));
    return { plain, near, string, others: found(others) };
  };
  try {
    const pointed = reader.inOutline(source, "", read) ?? unread;
    // The string may be on a line that doesn't parse, and a selection may be unsafe to write.
    const meant = pointed.string?.target ?? (pointed.sure?.anchor && pointed.sure);
    if (meant) reader.placeOf(meant, source);
    return pointed;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { plain, near: [], others: [], problem: error };
  }
}

/** Not on its first line, where the cursor rests in a file that was just opened. */
function isInHeader(source: string, { start, end }: Span): boolean {
  return start > source.indexOf("\n") && end < bodyStartOf(source);
}

function nearest(values: readonly StringValue[], offset: number): StringValue[] {
  return values
    .toSorted((one, other) => Math.abs(one.start - offset) - Math.abs(other.start - offset))
    .slice(0, MOST_STRINGS_OFFERED)
    .sort((one, other) => one.start - other.start);
}

/** @param among the strings from which it must be told, if it has no name */
export function foundString(
  file: string,
  source: string,
  names: Names,
  value: StringValue,
  among: readonly StringValue[],
): FoundString {
  const name = names.of(value);
  const target =
    name === undefined ? { file, literal: distinctAnchorOf(source, among, value) } : { file, name };
  return { target, start: value.start, end: value.end, text: value.text };
}
