import { scoreOf } from "./ranking";
import type { Candidate } from "./events";
import type { Cell, RunState, ScoredCandidate } from "./state";

// A candidate differs little from its parent, so until it has run on a row its nearest relative's result stands in.

/** By candidate, a value for each validation row: NaN where nothing is known, and -Infinity where it failed. */
export type ScoreTable = ReadonlyMap<string, Float64Array>;

const tables = new WeakMap<RunState, Map<string | undefined, ScoreTable>>();

/** @param objective a named score, in place of the overall one */
export function scoreTable(state: RunState, objective?: string): ScoreTable {
  const known = tables.get(state) ?? new Map<string | undefined, ScoreTable>();
  const table = known.get(objective) ?? buildTable(state, objective);
  tables.set(state, known.set(objective, table));
  return table;
}

/** The score that users see. Failed rows enter no mean. */
export function estimatedScore(state: RunState, { id }: Candidate, objective?: string): number | undefined {
  let [total, count] = [0, 0];
  for (const score of scoreTable(state, objective).get(id) ?? []) {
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
  const byId = new Map(state.candidates.map((one) => [one.id, one]));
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

function buildTable(state: RunState, objective: string | undefined): ScoreTable {
  const columns = new Map(state.validationRowIds.map((rowId, column) => [rowId, column]));
  const byId = new Map(state.candidates.map((one) => [one.id, one]));
  const table = new Map<string, Float64Array>();
  for (const candidate of state.candidates) {
    if (candidate.origin === "trial") continue;
    const inherited = state.setup?.sparse ? table.get(candidate.parents[0] ?? "") : undefined;
    const scores = inherited?.slice() ?? new Float64Array(columns.size).fill(NaN);
    for (const [rowId, cell] of state.setup?.sparse ? ownAndLent(candidate, byId) : candidate.cells) {
      const column = columns.get(rowId);
      const score = objective === undefined ? scoreOf(cell) : cell.objectives?.[objective];
      if (column !== undefined) scores[column] = score ?? -Infinity;
    }
    table.set(candidate.id, scores);
  }
  return table;
}

/** A trimmed or merged candidate also has what its second parent showed at the gate. */
function ownAndLent(
  { cells, parents }: ScoredCandidate,
  byId: ReadonlyMap<string, ScoredCandidate>,
): ReadonlyMap<string, Cell> {
  const lender = byId.get(parents[1] ?? "");
  return lender ? new Map([...ownAndLent(lender, byId), ...cells]) : cells;
}
