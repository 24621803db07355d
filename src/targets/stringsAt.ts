import type { Span } from "./anchor";
import type { Entry, Outline, StringValue } from "./outline";

/**
 * The strings that a cursor or a selection may mean: those of the name that it is on, else the one that it is in,
 * else those that its lines hold or name. Throws `Unreadable` in a string that is built at run time.
 */
export function stringsAt(outline: Outline, source: string, span: Span): StringValue[] {
  const { entries } = outline;
  // Ahead of the string at the cursor, as a key may be a string itself.
  const named = entries.filter(({ key }) => key && holds(key, span));
  if (named.length > 0) return stringsOf(outline, named);
  const inside = outline.stringAt(span.start);
  if (inside && span.end <= inside.end) return [inside];

  const lines = linesOf(source, span);
  const declared = entries.filter(({ key }) => key && holds(lines, key));
  const before = declared.filter(({ key, start }) => key && key.end <= span.start && span.end <= start);
  const nearest = before.filter(({ key }) => key?.start === before.at(-1)?.key?.start);
  if (nearest.length > 0) return stringsOf(outline, nearest);

  const touches = ({ start, end }: Span): boolean => start < lines.end && lines.start < end;
  const written = valueStringsIn(outline).filter((value) => touches(value) || touches(openingOf(value)));
  const wrapped = entries.filter((entry) => touches(entry) && entry.string());
  return distinct([...written, ...stringsOf(outline, [...declared, ...wrapped])]);
}

/** Every string that is not a key. */
export function valueStringsIn(outline: Outline): StringValue[] {
  const keyEnds = new Set(outline.entries.map(({ key }) => key?.end));
  return outline.strings().filter(({ end }) => !keyEnds.has(end));
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Each one's own string, or else all from its name to its end, as in a dictionary, a call or a function. */
function stringsOf(outline: Outline, entries: readonly Entry[]): StringValue[] {
  let all: StringValue[] | undefined;
  const inside = ({ key, start, end }: Entry): StringValue[] =>
    (all ??= valueStringsIn(outline)).filter((value) =>
      holds({ start: key?.end ?? start, end }, openingOf(value)),
    );
  return distinct(entries.flatMap((entry) => entry.string() ?? inside(entry)));
}

function openingOf({ start, opensAt = start }: StringValue): Span {
  return { start: opensAt, end: opensAt + 1 };
}

function linesOf(source: string, { start, end }: Span): Span {
  // A selection of whole lines ends at the start of the next.
  const lineEnd = source.indexOf("\n", Math.max(start, end - 1));
  return { start: source.slice(0, start).lastIndexOf("\n") + 1, end: lineEnd < 0 ? source.length : lineEnd };
}

function distinct(values: readonly StringValue[]): StringValue[] {
  const byStart = new Map(values.map((value) => [value.start, value]));
  return [...byStart.values()].sort((one, other) => one.start - other.start);
}
