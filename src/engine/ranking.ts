import type { Cell, RunState, ScoredCandidate } from "./state";

/** The admitted candidate with the best validation mean; the earlier wins a tie. Before any is admitted, the seed. */
export function bestCandidate(state: RunState): ScoredCandidate | undefined {
  let best = state.candidates[0];
  for (const candidate of state.candidates) {
    if (best && candidate.admitted && beats(standingOf(state, candidate), standingOf(state, best)))
      best = candidate;
  }
  return best;
}

export interface Standing {
  /** A failed row counts as the lowest score here, so that crashing on hard rows never looks like progress. */
  mean: number;
  failed: number;
}

export function standingOf(state: RunState, candidate: ScoredCandidate): Standing {
  return standingOfScores(
    state,
    state.validationRowIds.map((rowId) => scoreOf(candidate.cells.get(rowId))),
  );
}

export function standingOfScores(state: RunState, scores: readonly (number | undefined)[]): Standing {
  const lowest = state.setup?.range?.[0] ?? state.lowestScore ?? 0;
  return {
    mean: mean(scores.map((score) => score ?? lowest)) ?? lowest,
    failed: scores.filter((score) => score === undefined).length,
  };
}

export function beats(one: Standing, other: Standing): boolean {
  return ties(one.mean, other.mean) ? one.failed < other.failed : one.mean > other.mean;
}

/** Sums of the same scores in another order can differ in their last bits, which must not count as a gain. */
export function ties(one: number, other: number): boolean {
  return Math.abs(one - other) <= 1e-12 * Math.max(Math.abs(one), Math.abs(other));
}

/** The mean of a cell's repeats, or undefined if it was never run or only ever failed. */
export function scoreOf(cell: Cell | undefined): number | undefined {
  return cell?.scored ? cell.total / cell.scored : undefined;
}

/** The mean that users see: of the validation rows that were scored. */
export function validationMean(state: RunState, candidate: ScoredCandidate): number | undefined {
  return mean(state.validationRowIds.flatMap((rowId) => scoreOf(candidate.cells.get(rowId)) ?? []));
}

export function isPerfect(state: RunState, standing: Standing): boolean {
  const highest = state.setup?.range?.[1];
  return (
    highest !== undefined &&
    standing.failed === 0 &&
    (standing.mean > highest || ties(standing.mean, highest))
  );
}

function mean(values: readonly number[]): number | undefined {
  return values.length ? values.reduce((sum, value) => sum + value) / values.length : undefined;
}
