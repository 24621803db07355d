import { rowScores } from "../../record/estimates";
import type { RunState, ScoredCandidate } from "../../record/state";

/** Candidates against rows. Scores are packed, since there may be half a million. */
export interface HeatmapView {
  rows: { id: string; label: string }[];
  lines: Line[];
  /** The best of the candidates' own scores on each row. NaN where no candidate did worse, so that there is no lead to mark. */
  tops: Float32Array;
  /** The scores of an empty cell and of a full one. */
  range: [lowest: number, highest: number];
}

export interface Line {
  candidateId: string;
  /** For each row: a score, NaN where nothing is known, and -Infinity for a failure. */
  scores: Float32Array;
  /** In a sparse run, 1 where the score is its own. Elsewhere a relative's stands in. */
  isOwn?: Uint8Array;
}

export function heatmapView(state: RunState, pool: readonly ScoredCandidate[]): HeatmapView {
  const { validationRowIds, setup } = state;
  const labels = new Map(state.rows.map(({ id, label }) => [id, label]));
  // With sparse scores most rows of a large dataset are never run.
  const rows = validationRowIds
    .map((id, column) => ({ id, column }))
    .filter(({ id }) => !setup?.sparse || labels.has(id));
  const columns = Int32Array.from(rows, ({ column }) => column);
  const places = new Map(rows.map(({ id }, place) => [id, place]));

  // Lines share their memory: past some 250 buffers in a message, VS Code drops them without a word.
  const allScores = new Float32Array(pool.length * rows.length);
  const allOwn = setup?.sparse ? new Uint8Array(allScores.length) : undefined;
  const lines = pool.map(({ id: candidateId, cells }, at): Line => {
    const [start, end] = [at * rows.length, (at + 1) * rows.length];
    const [scores, isOwn] = [allScores.subarray(start, end), allOwn?.subarray(start, end)];
    const known = rowScores(state, candidateId);
    for (let place = 0; place < scores.length; place++) scores[place] = known[columns[place] ?? 0] ?? NaN;
    if (isOwn) markOwn(isOwn, cells, places);
    return { candidateId, scores, isOwn };
  });
  return {
    rows: rows.map(({ id }) => ({ id, label: labels.get(id) ?? "" })),
    lines,
    tops: topsOf(lines, rows.length),
    range: setup?.range ?? rangeOf(state),
  };
}

function rangeOf({ lowestScore = 0, highestScore = 0 }: RunState): HeatmapView["range"] {
  return [lowestScore < highestScore ? lowestScore : Math.min(0, lowestScore), highestScore];
}

function markOwn(
  isOwn: Uint8Array,
  cells: ScoredCandidate["cells"],
  places: ReadonlyMap<string, number>,
): void {
  for (const rowId of cells.keys()) {
    const place = places.get(rowId);
    if (place !== undefined) isOwn[place] = 1;
  }
}

function topsOf(lines: readonly Line[], rowCount: number): Float32Array {
  const tops = new Float32Array(rowCount).fill(-Infinity);
  const bottoms = new Float32Array(rowCount).fill(Infinity);
  for (const { scores, isOwn } of lines) {
    for (let column = 0; column < rowCount; column++) {
      if (isOwn?.[column] === 0) continue;
      const score = scores[column] ?? NaN;
      if (score > (tops[column] ?? 0)) tops[column] = score;
      if (score < (bottoms[column] ?? 0)) bottoms[column] = score;
    }
  }
  return tops.map((top, column) => (top > (bottoms[column] ?? 0) ? top : NaN));
}
