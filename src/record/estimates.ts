import { sum } from "./arithmetic";
import type { Candidate } from "./events";
import { candidateIn } from "./lookup";
import { scaleOf, scoreOf } from "./scores";
import type { Cell, RunState, ScoredCandidate } from "./state";

// A candidate differs little from its parent, so until it has run on a row its nearest relative's result stands in.

const STEADY_REPEATS = 8;

/** What has been worked out for one state. A state never changes, so nothing here goes stale. */
const memos = new WeakMap<RunState, Map<string, Float64Array>>();
/** And for one candidate, by objective. That holds from state to state while all that it came from is the same. */
const lasting = new WeakMap<
  ScoredCandidate,
  Map<string | undefined, { from: unknown[]; scores: Float64Array }>
>();
const columnMaps = new WeakMap<readonly string[], ReadonlyMap<string, number>>();

/**
 * A candidate's value on each validation row: NaN where nothing is known, and -Infinity where it failed.
 * @param objective a named score, in place of the overall one
 */
export function rowScores(state: RunState, id: string, objective?: string): Float64Array {
  const known = memos.get(state) ?? new Map<string, Float64Array>();
  memos.set(state, known);
  const key = objective === undefined ? id : `${id} ${objective}`;
  const candidate = candidateIn(state, id);
  const remembered = known.get(key);
  if (remembered) return remembered;

  const columns = columnsOf(state.validationRowIds);
  if (!candidate) return new Float64Array(columns.size).fill(NaN);
  const [parentId, lenderId] = state.setup?.sparse ? candidate.parents : [];
  const inherited = parentId === undefined ? undefined : rowScores(state, parentId, objective);
  const from = [columns, inherited, lenderId && rowScores(state, lenderId, objective)];
  const earlier = lasting.get(candidate)?.get(objective);
  let scores = earlier?.from.every((part, at) => part === from[at]) ? earlier.scores : undefined;
  if (!scores) {
    scores = inherited?.slice() ?? new Float64Array(columns.size).fill(NaN);
    for (const [rowId, cell] of state.setup?.sparse ? ownAndLent(candidate, state) : candidate.cells) {
      const column = columns.get(rowId);
      const score = objective === undefined ? scoreOf(cell) : cell.objectives?.[objective];
      if (column !== undefined) scores[column] = score ?? -Infinity;
    }
    lasting.set(candidate, new Map(lasting.get(candidate)).set(objective, { from, scores }));
  }
  known.set(key, scores);
  return scores;
}

/** The score that users see. Failed rows enter no mean. */
export function estimatedScore(state: RunState, { id }: Candidate, objective?: string): number | undefined {
  let [total, count] = [0, 0];
  const scores = rowScores(state, id, objective);
  for (let column = 0; column < scores.length; column++) {
    const score = scores[column] ?? NaN;
    if (!Number.isFinite(score)) continue;
    total += score;
    count++;
  }
  return count ? total / count : undefined;
}

/** How far a candidate's estimated score is below the top of the scale. */
export function headroomOf(state: RunState, candidate: Candidate): number {
  const { lowest, highest } = scaleOf(state);
  return highest - (estimatedScore(state, candidate) ?? lowest);
}

/** How far the mean of a candidate's own results would move on a re-run, as a standard deviation. */
export function noiseOf({ noise }: RunState, { cells }: ScoredCandidate): number | undefined {
  const runs = [...cells.values()].filter(({ scored }) => scored > 0);
  if (noise === undefined || runs.length === 0) return undefined;
  return (noise * Math.sqrt(sum(runs.map(({ scored }) => 1 / scored)))) / runs.length;
}

/** Whether the seed's repeats all agreed, and were enough to mean it: a few passes and fails may agree by chance. */
export function isSteady({ noise, candidates: [seed] }: RunState): boolean {
  if (noise !== 0 || !seed) return false;
  return sum([...seed.cells.values()].map(({ scored }) => Math.max(0, scored - 1))) >= STEADY_REPEATS;
}

/** By row, all that a candidate's line of descent has shown. Each older result on a row counts half as much. */
export function pooledResults(
  state: RunState,
  candidate: ScoredCandidate,
  failedScore: number,
): Map<string, { total: number; weight: number }> {
  const pooled = new Map<string, { total: number; weight: number; share: number }>();
  for (let next = candidateIn(state, candidate.id); next; next = candidateIn(state, next.parents[0])) {
    for (const [rowId, cell] of ownAndLent(next, state)) {
      const { total, weight, share } = pooled.get(rowId) ?? { total: 0, weight: 0, share: 1 };
      const runs = Math.max(1, cell.scored);
      pooled.set(rowId, {
        total: total + share * runs * (scoreOf(cell) ?? failedScore),
        weight: weight + share * runs,
        share: share / 2,
      });
    }
  }
  return pooled;
}

/** By row, the result that counts for a candidate, and whose it is: its own, or that of the relative who stands in. */
export function resultsOf(state: RunState, id: string): Map<string, { candidateId: string; cell: Cell }> {
  const results = new Map<string, { candidateId: string; cell: Cell }>();
  const relative = (of: ScoredCandidate, which: number): ScoredCandidate | undefined =>
    state.setup?.sparse ? candidateIn(state, of.parents[which]) : undefined;
  for (let elder = candidateIn(state, id); elder; elder = relative(elder, 0))
    for (let next: ScoredCandidate | undefined = elder; next; next = relative(next, 1))
      for (const [rowId, cell] of next.cells)
        if (!results.has(rowId)) results.set(rowId, { candidateId: next.id, cell });
  return results;
}

function columnsOf(rowIds: readonly string[]): ReadonlyMap<string, number> {
  const columns = columnMaps.get(rowIds) ?? new Map(rowIds.map((rowId, column) => [rowId, column]));
  columnMaps.set(rowIds, columns);
  return columns;
}

/** A trimmed or merged candidate also has what its second parent showed at the gate. */
function ownAndLent({ cells, parents }: ScoredCandidate, state: RunState): ReadonlyMap<string, Cell> {
  const lender = candidateIn(state, parents[1]);
  return lender ? new Map([...ownAndLent(lender, state), ...cells]) : cells;
}
