import { holds, type Span } from "./anchor";
import { isLikeAPrompt } from "./likely";
import type { Names } from "./names";
import { Unreadable, type Entry, type Outline, type StringValue } from "./outline";

/**
 * The strings that a cursor or a selection may mean: those of the name that it is on, else the one that it is in,
 * else those of its lines, else those that its call or statement holds or mentions.
 * Throws `Unreadable` in a string that is built at run time.
 */
export function stringsAt(outline: Outline, names: Names, source: string, span: Span): StringValue[] {
  const { entries } = outline;
  const stringsOf = (some: Entry[]): StringValue[] => stringsOfEntries(outline, names.meantOf(some));
  // Ahead of the string at the cursor, as a key may be a string itself.
  const named = entries.filter(({ key }) => key && holds(key, span));
  const inside = named.length > 0 ? undefined : outline.stringAt(span.start);
  if (inside?.isPartial)
    throw new Unreadable("this string is only a part of one that is built at run time", span.start);
  if (inside && span.end <= inside.end) return [inside];

  const lines = linesOf(source, span);
  const declared = entries.filter(({ key }) => key && holds(lines, key));
  const before = declared.filter(({ key, start }) => key && key.end <= span.start && span.end <= start);
  const nearest =
    named.length > 0 ? named : before.filter(({ key }) => key?.start === before.at(-1)?.key?.start);
  const touches = ({ start, end }: Span): boolean => start < lines.end && lines.start < end;
  const onLines = (): StringValue[] => {
    const wrapped = entries.filter((entry) => touches(entry) && entry.string());
    const written = valueStringsIn(outline).filter((value) => touches(value) || touches(openingOf(value)));
    return distinct([
      ...written,
      ...stringsOf(declared),
      ...wrapped.flatMap((entry) => entry.string() ?? []),
    ]);
  };
  const close = nearest.length > 0 ? stringsOf(nearest) : onLines();
  if (promptsAmong(close).length > 0) return promptsAmong(close);
  // A name with a short string of its own means no other.
  if (nearest.some((entry) => entry.string())) return close;

  const mentionedIn = ({ start, end }: Span): StringValue[] =>
    [...new Set(source.slice(start, end).match(/[\p{L}_][\p{L}\p{N}_]*/gu))].flatMap((word) => {
      const [entry, another] = names.entries(word);
      return (entry?.path.length === 1 && !another && entry.string()) || [];
    });
  // White space and a last comma count as the code nearest to it on its line.
  const code = source.slice(lines.start, lines.end);
  const at = Math.min(
    Math.max(span.start, lines.start + code.search(/\S/)),
    lines.start + code.trimEnd().replace(/,$/, "").length - 1,
  );
  for (const around of code.trim() === "" ? [] : outline.around(at)) {
    const owned = entries.filter(({ key, kind }) => kind === "docstring" && key && holds(around, key));
    const held = owned.length > 0 ? stringsOf(owned.slice(0, 1)) : valueStringsIn(outline, around);
    const mentioned = outline.takesShortNames && holds(lines, around) ? mentionedIn(around) : [];
    const prompts = promptsAmong(distinct([...held, ...mentioned]));
    if (prompts.length > 0) return prompts;
  }
  return close;
}

/** Every string that is not a key. @param within where it must open */
export function valueStringsIn(outline: Outline, within?: Span): StringValue[] {
  const keyEnds = new Set(outline.entries.map(({ key }) => key?.end));
  return outline.strings(
    ({ start, end }) => !keyEnds.has(end) && (!within || (within.start <= start && start < within.end)),
  );
}

function promptsAmong(values: readonly StringValue[]): StringValue[] {
  return values.filter(({ text }) => isLikeAPrompt(text));
}

/** Each one's own string, or else all from its name to its end, as in a dictionary, a call or a function. */
function stringsOfEntries(outline: Outline, entries: readonly Entry[]): StringValue[] {
  return distinct(
    entries.flatMap(
      (entry) =>
        entry.string() ?? valueStringsIn(outline, { start: entry.key?.end ?? entry.start, end: entry.end }),
    ),
  );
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
