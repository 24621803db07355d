import { rowScores } from "../../record/measured";
import type { RunState, ScoredCandidate } from "../../record/state";

/** Candidates against rows. Scores are packed, since there may be half a million. */
export interface HeatmapView {
  rows: { id: string; label: string }[];
  lines: Line[];
  /** The best of the candidates' scores on each row. NaN where no candidate did worse, so that there is no lead to mark. */
  tops: Float32Array;
  /** The scores of an empty cell and of a full one. */
  range: [lowest: number, highest: number];
}

export interface Line {
  candidateId: string;
  /** For each row: a score, NaN where nothing is known, and -Infinity for a failure. */
  scores: Float32Array;
}

export function heatmapView(state: RunState, pool: readonly ScoredCandidate[]): HeatmapView {
  const { validationRowIds, setup } = state;
  const labels = new Map(state.rows.map(({ id, label }) => [id, label]));
  const rows = validationRowIds.map((id) => ({ id, label: labels.get(id) ?? "" }));

  // Lines share their memory: past some 250 buffers in a message, VS Code drops them without a word.
  const allScores = new Float32Array(pool.length * rows.length);
  const lines = pool.map(({ id: candidateId }, at): Line => {
    const scores = allScores.subarray(at * rows.length, (at + 1) * rows.length);
    scores.set(rowScores(state, candidateId));
    return { candidateId, scores };
  });
  return {
    rows,
    lines,
    tops: topsOf(lines, rows.length),
    range: setup?.range ?? rangeOf(state),
  };
}

function rangeOf({ lowestScore = 0, highestScore = 0 }: RunState): HeatmapView["range"] {
  return [lowestScore < highestScore ? lowestScore : Math.min(0, lowestScore), highestScore];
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
