import { rowScores } from "../../engine/estimates";
import { scoreOf } from "../../engine/ranking";
import type { Cell, RunState, ScoredCandidate } from "../../engine/state";

/** Candidates against rows. Scores are packed, since there may be half a million. */
export interface HeatmapView {
  rows: { id: string; label: string }[];
  lines: Line[];
  /** The best score on each row. NaN where no candidate did worse, so that there is no lead to mark. */
  tops: Float32Array;
  /** The scores of an empty cell and of a full one. */
  range: [lowest: number, highest: number];
}

interface Line {
  candidateId: string;
  /** For each row: its own score, NaN where it has not run, and -Infinity where it failed. */
  scores: Float32Array;
  /** The same, with what relatives stand in with, if the run is sparse. */
  estimates?: Float32Array;
}

/** Lines by the scores that they came from, which are replaced whenever a candidate or its relative is scored. */
const packed = new WeakMap<Float64Array, Line>();

export function heatmapView(state: RunState, pool: readonly ScoredCandidate[]): HeatmapView {
  const { validationRowIds, setup } = state;
  const labels = new Map(state.rows.map(({ id, label }) => [id, label]));
  // With sparse scores most rows of a large dataset are never run.
  const rows = validationRowIds
    .map((id, column) => ({ id, column }))
    .filter(({ id }) => !setup?.sparse || labels.has(id));
  const places = new Map(rows.map(({ id }, place) => [id, place]));

  const lines = pool.map(({ id: candidateId, cells }): Line => {
    const all = rowScores(state, candidateId);
    const known = packed.get(all);
    if (known?.scores.length === rows.length) return known;
    const estimates = new Float32Array(rows.length);
    rows.forEach(({ column }, place) => (estimates[place] = all[column] ?? NaN));
    const line = setup?.sparse
      ? { candidateId, estimates, scores: ownScores(cells, places) }
      : { candidateId, scores: estimates };
    packed.set(all, line);
    return line;
  });
  return {
    rows: rows.map(({ id }) => ({ id, label: labels.get(id) ?? "" })),
    lines,
    tops: topsOf(lines, rows.length),
    range: setup?.range ?? [Math.min(0, state.lowestScore ?? 0), state.highestScore ?? 0],
  };
}

export function packedScore(cell: Cell | undefined): number {
  return cell ? (scoreOf(cell) ?? -Infinity) : NaN;
}

function ownScores(cells: ScoredCandidate["cells"], places: ReadonlyMap<string, number>): Float32Array {
  const scores = new Float32Array(places.size).fill(NaN);
  cells.forEach((cell, rowId) => {
    const place = places.get(rowId);
    if (place !== undefined) scores[place] = packedScore(cell);
  });
  return scores;
}

function topsOf(lines: readonly Line[], rowCount: number): Float32Array {
  const tops = new Float32Array(rowCount).fill(-Infinity);
  const bottoms = new Float32Array(rowCount).fill(Infinity);
  for (const { scores } of lines) {
    for (let column = 0; column < rowCount; column++) {
      const score = scores[column] ?? NaN;
      if (score > (tops[column] ?? 0)) tops[column] = score;
      if (score < (bottoms[column] ?? 0)) bottoms[column] = score;
    }
  }
  return tops.map((top, column) => (top > (bottoms[column] ?? 0) ? top : NaN));
}
