import { diffArrays } from "diff";

/** Lines `start` up to `end` become `lines`. */
export interface Hunk {
  start: number;
  end: number;
  lines: readonly string[];
}

/** An exact diff takes the square of the lines changed, so past this many the texts are first cut into pieces. */
const MOST_EXACT_EDITS = 1000;

export function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  return exactHunks(before, after, MOST_EXACT_EDITS) ?? anchoredHunks(before, after);
}

function exactHunks(
  before: readonly string[],
  after: readonly string[],
  maxEditLength: number,
): Hunk[] | undefined {
  const parts = diffArrays([...before], [...after], { maxEditLength });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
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

/** Patience diff: lines that each text has once are anchors, and only what lies between them is compared. */
function anchoredHunks(before: readonly string[], after: readonly string[]): Hunk[] {
  let [start, from] = [0, 0];
  return [...anchorsOf(before, after), [before.length, after.length] as const].flatMap(([end, to]) => {
    const [offset, old, lines] = [start, before.slice(start, end), after.slice(from, to)];
    [start, from] = [end + 1, to + 1];
    // The square root keeps each piece's work in proportion to its length.
    const most = Math.ceil(Math.sqrt((MOST_EXACT_EDITS / 10) * (old.length + lines.length)));
    const hunks = exactHunks(old, lines, most) ?? [{ start: 0, end: old.length, lines }];
    return hunks.map((hunk) => ({ ...hunk, start: hunk.start + offset, end: hunk.end + offset }));
  });
}

type Anchor = readonly [inBefore: number, inAfter: number];

/** The longest run of such lines that both texts have in the same order. */
function anchorsOf(before: readonly string[], after: readonly string[]): Anchor[] {
  const placesOfUnique = (lines: readonly string[]): Map<string, number> =>
    lines.reduce(
      (places, line, at) => places.set(line, places.has(line) ? -1 : at),
      new Map<string, number>(),
    );
  const inAfter = placesOfUnique(after);
  const ends: Chain[] = [];
  for (const [line, at] of placesOfUnique(before)) {
    const to = inAfter.get(line) ?? -1;
    if (at < 0 || to < 0) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.anchor[1] ?? 0) < to) low = middle + 1;
      else high = middle;
    }
    ends[low] = { anchor: [at, to], earlier: ends[low - 1] };
  }
  const anchors: Anchor[] = [];
  for (let chain = ends.at(-1); chain; chain = chain.earlier) anchors.push(chain.anchor);
  return anchors.reverse();
}

interface Chain {
  anchor: Anchor;
  earlier?: Chain;
}

/** @param hunks in order, not overlapping */
export function withHunks(lines: readonly string[], hunks: readonly Hunk[]): string[] {
  const parts = hunks.flatMap((hunk, index) => [
    lines.slice(hunks[index - 1]?.end ?? 0, hunk.start),
    hunk.lines,
  ]);
  return [...parts.flat(), ...lines.slice(hunks.at(-1)?.end ?? 0)];
}
