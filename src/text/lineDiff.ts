import { diffArrays } from "diff";

/** Lines `start` up to `end` become `lines`. */
export interface Hunk {
  start: number;
  end: number;
  lines: readonly string[];
}

export function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of diffArrays([...before], [...after])) {
    const start = line;
    if (!added) line += value.length;
    if (!added && !removed) continue;
    const open = hunks.at(-1)?.end === start ? hunks.pop() : undefined;
    hunks.push({
      start: open?.start ?? start,
      end: line,
      lines: [...(open?.lines ?? []), ...(added ? value : [])],
    });
  }
  return hunks;
}

/** @param hunks in order, not overlapping */
export function withHunks(lines: readonly string[], hunks: readonly Hunk[]): string[] {
  const parts = hunks.flatMap((hunk, index) => [
    lines.slice(hunks[index - 1]?.end ?? 0, hunk.start),
    hunk.lines,
  ]);
  return [...parts.flat(), ...lines.slice(hunks.at(-1)?.end ?? 0)];
}

/** How far hunks move the lines below them. */
export function growthOf(hunks: readonly Hunk[]): number {
  return hunks.reduce((sum, { start, end, lines }) => sum + lines.length - (end - start), 0);
}

/** The lines that hunks remove, plus those that they add. */
export function sizeOf(hunks: readonly Hunk[]): number {
  return hunks.reduce((sum, { start, end, lines }) => sum + lines.length + (end - start), 0);
}
