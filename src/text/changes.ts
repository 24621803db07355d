import { diffLines, diffWordsWithSpace, type Change } from "diff";

/** Characters `start` up to `end` of the old text become `length` characters of the new. */
export interface TextChange {
  start: number;
  end: number;
  length: number;
}

/** Past this many changed words, lines count as rewritten whole. It bounds the work. */
const MOST_WORD_EDITS = 500;
/** And past this many changed lines, the text does. */
const MOST_LINE_EDITS = 2000;

/** By lines, and by words within the lines that were replaced. */
export function changesBetween(before: string, after: string): TextChange[] {
  const lines = diffLines(before, after, { maxEditLength: MOST_LINE_EDITS });
  if (!lines) return [{ start: 0, end: before.length, length: after.length }];
  let growth = 0;
  return changesIn(lines, 0).flatMap((change) => {
    const { start, end, length } = change;
    const added = after.slice(start + growth, start + growth + length);
    growth += length - (end - start);
    const words = diffWordsWithSpace(before.slice(start, end), added, { maxEditLength: MOST_WORD_EDITS });
    return words ? changesIn(words, start) : change;
  });
}

function changesIn(parts: readonly Change[], from: number): TextChange[] {
  const changes: TextChange[] = [];
  let at = from;
  for (const { added, removed, value } of parts) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const open = changes.at(-1)?.end === start ? changes.pop() : undefined;
    changes.push({
      start: open?.start ?? start,
      end: at,
      length: (open?.length ?? 0) + (added ? value.length : 0),
    });
  }
  return changes;
}
