import { scoreOf } from "./ranking";
import type { Candidate } from "./events";
import type { Cell, RunState, ScoredCandidate } from "./state";

// A candidate differs little from its parent, so until it has run on a row its nearest relative's result stands in.

/** What has been worked out for one state. A state never changes, so nothing here goes stale. */
interface Memo {
  byId: ReadonlyMap<string, ScoredCandidate>;
  scores: Map<string, Float64Array>;
}

const memos = new WeakMap<RunState, Memo>();
const columnMaps = new WeakMap<readonly string[], ReadonlyMap<string, number>>();

/**
 * A candidate's value on each validation row: NaN where nothing is known, and -Infinity where it failed.
 * @param objective a named score, in place of the overall one
 */
export function rowScores(state: RunState, id: string, objective?: string): Float64Array {
  const { byId, scores: known } = memoOf(state);
  const key = objective === undefined ? id : `${id} ${objective}`;
  const candidate = byId.get(id);
  const remembered = known.get(key);
  if (remembered) return remembered;

  const columns = columnsOf(state.validationRowIds);
  const parentId = state.setup?.sparse ? candidate?.parents[0] : undefined;
  const scores =
    parentId === undefined
      ? new Float64Array(columns.size).fill(NaN)
      : rowScores(state, parentId, objective).slice();
  for (const [rowId, cell] of !candidate
    ? []
    : state.setup?.sparse
      ? ownAndLent(candidate, byId)
      : candidate.cells) {
    const column = columns.get(rowId);
    const score = objective === undefined ? scoreOf(cell) : cell.objectives?.[objective];
    if (column !== undefined) scores[column] = score ?? -Infinity;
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

/** How far the mean of a candidate's own results would move on a re-run, as a standard deviation. */
export function noiseOf({ noise }: RunState, { cells }: ScoredCandidate): number | undefined {
  const runs = [...cells.values()].filter(({ scored }) => scored > 0);
  if (noise === undefined || runs.length === 0) return undefined;
  return (noise * Math.sqrt(runs.reduce((sum, { scored }) => sum + 1 / scored, 0))) / runs.length;
}

/** By row, all that a candidate's line of descent has shown. Each older result on a row counts half as much. */
export function pooledResults(
  state: RunState,
  candidate: ScoredCandidate,
  failedScore: number,
): Map<string, { total: number; weight: number }> {
  const { byId } = memoOf(state);
  const pooled = new Map<string, { total: number; weight: number; share: number }>();
  for (let next = byId.get(candidate.id); next; next = byId.get(next.parents[0] ?? "")) {
    for (const [rowId, cell] of ownAndLent(next, byId)) {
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

function memoOf(state: RunState): Memo {
  const memo = memos.get(state) ?? {
    byId: new Map(state.candidates.map((one) => [one.id, one])),
    scores: new Map(),
  };
  memos.set(state, memo);
  return memo;
}

function columnsOf(rowIds: readonly string[]): ReadonlyMap<string, number> {
  const columns = columnMaps.get(rowIds) ?? new Map(rowIds.map((rowId, column) => [rowId, column]));
  columnMaps.set(rowIds, columns);
  return columns;
}

/** A trimmed or merged candidate also has what its second parent showed at the gate. */
function ownAndLent(
  { cells, parents }: ScoredCandidate,
  byId: ReadonlyMap<string, ScoredCandidate>,
): ReadonlyMap<string, Cell> {
  const lender = byId.get(parents[1] ?? "");
  return lender ? new Map([...ownAndLent(lender, byId), ...cells]) : cells;
}
