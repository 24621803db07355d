import { scatter, sum } from "./arithmetic";
import type { Candidate } from "./events";
import { candidateIn } from "./lookup";
import { scoreBy, type Result } from "./metrics";
import { scoreOf, scoreOfCrash } from "./scores";
import type { RunState, ScoredCandidate } from "./state";

// A candidate's score is only ever what it was measured at, on the rows that candidates are compared on.

/** By a candidate, which never changes, and then by objective. */
const memos = new WeakMap<
  ScoredCandidate,
  Map<string | undefined, { rowIds: readonly string[]; scores: Float64Array }>
>();

/**
 * A candidate's value on each validation row: NaN where it has not run, and -Infinity where it failed.
 * @param objective a named score, in place of the overall one
 */
export function rowScores(state: RunState, id: string, objective?: string): Float64Array {
  const [rowIds, candidate] = [state.validationRowIds, candidateIn(state, id)];
  const known = candidate && memos.get(candidate)?.get(objective);
  if (known?.rowIds === rowIds) return known.scores;
  const scores = new Float64Array(rowIds.length);
  rowIds.forEach((rowId, column) => {
    const cell = candidate?.cells.get(rowId);
    const score = objective === undefined ? scoreOf(cell) : cell?.objectives?.[objective];
    scores[column] = cell ? (score ?? -Infinity) : NaN;
  });
  if (candidate) memos.set(candidate, new Map(memos.get(candidate)).set(objective, { rowIds, scores }));
  return scores;
}

/** How many validation rows a candidate has run. */
export function rowsRunBy({ validationRowIds }: RunState, { cells }: ScoredCandidate): number {
  return validationRowIds.filter((id) => cells.has(id)).length;
}

/** The score that users see. Failed rows enter no mean, but a crash of the user's program counts as zero. */
export function measuredScore(state: RunState, { id }: Candidate, objective?: string): number | undefined {
  const metric = objective === undefined && state.setup?.metric;
  if (metric) {
    const cells = candidateIn(state, id)?.cells;
    const resultsOn = (rowId: string): readonly Partial<Result>[] => {
      const { results = [], crashed, scored } = cells?.get(rowId) ?? {};
      const score = scoreOfCrash(state.lowestScore);
      return crashed && !scored && Number.isFinite(score)
        ? results.map((one) => ({ ...one, score }))
        : results;
    };
    return scoreBy(metric, state.validationRowIds.map(resultsOn));
  }
  let [total, count] = [0, 0];
  const scores = rowScores(state, id, objective);
  for (let column = 0; column < scores.length; column++) {
    let score = scores[column] ?? NaN;
    if (score === -Infinity && objective === undefined && hasCrashed(state, id, column))
      score = scoreOfCrash(state.lowestScore);
    if (!Number.isFinite(score)) continue;
    total += score;
    count++;
  }
  return count ? total / count : undefined;
}

/** How far its score would move on other rows of the same kind. Undefined unless it is a plain mean of a sample. */
export function standardErrorOf(state: RunState, { id }: Candidate): number | undefined {
  const scores = [...rowScores(state, id)].filter((score) => Number.isFinite(score));
  if (state.setup?.mode !== "generalize" || state.setup.metric || scores.length < 2) return undefined;
  // Rows that all agree prove no certainty, so one more is counted at each end of the scale.
  const all = [...scores, ...(state.setup.range ?? [])];
  return Math.sqrt(scatter(all) / (all.length - 1) / all.length);
}

function hasCrashed(state: RunState, id: string, column: number): boolean {
  return candidateIn(state, id)?.cells.get(state.validationRowIds[column] ?? "")?.crashed ?? false;
}

/** How far the mean of a candidate's own results would move on a re-run, as a standard deviation. */
export function noiseOf(
  { noise, validationRowIds, setup }: RunState,
  { cells }: ScoredCandidate,
): number | undefined {
  const runs = validationRowIds.flatMap((id) => cells.get(id) ?? []).filter(({ scored }) => scored > 0);
  // It says too little of a metric in which a few rows may count for much.
  if (noise === undefined || runs.length === 0 || setup?.metric) return undefined;
  return (noise * Math.sqrt(sum(runs.map(({ scored }) => 1 / scored)))) / runs.length;
}
