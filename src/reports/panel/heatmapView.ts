import { rowScores } from "../../record/measured";
import type { RunState, ScoredCandidate } from "../../record/state";

/** Candidates against rows. Scores are packed, since there may be half a million. */
export interface HeatmapView {
  /** In the order of their file. */
  rows: { id: string; label: string; line?: number }[];
  lines: Line[];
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
  const known = new Map(state.rows.map((row) => [row.id, row]));
  const columns = validationRowIds
    .map((id, from) => ({ id, from, label: known.get(id)?.label ?? "", line: known.get(id)?.line }))
    .sort((one, other) => (one.line ?? Number.MAX_VALUE) - (other.line ?? Number.MAX_VALUE));

  // Lines share their memory: past some 250 buffers in a message, VS Code drops them without a word.
  const allScores = new Float32Array(pool.length * columns.length);
  const lines = pool.map(({ id: candidateId }, at): Line => {
    const scores = allScores.subarray(at * columns.length, (at + 1) * columns.length);
    const own = rowScores(state, candidateId);
    columns.forEach(({ from }, column) => (scores[column] = own[from] ?? NaN));
    return { candidateId, scores };
  });
  return {
    rows: columns.map(({ id, label, line }) => ({ id, label, line })),
    lines,
    range: setup?.range ?? rangeOf(state),
  };
}

function rangeOf({ lowestScore = 0, highestScore = 0 }: RunState): HeatmapView["range"] {
  return [lowestScore < highestScore ? lowestScore : Math.min(0, lowestScore), highestScore];
}
