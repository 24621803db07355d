import { pick, type Random } from "./random";
import { scoreOf, standingOf, ties } from "./ranking";
import type { RunState, ScoredCandidate } from "./state";

/** Each candidate on the Pareto frontier, with the validation rows that it leads, alone or tied. */
export type Frontier = Map<ScoredCandidate, string[]>;

/** GEPA's frontier is a cover of the rows: from the lowest mean upward, drop whoever leads no row that others don't. */
export function frontierOf(state: RunState): Frontier {
  const pool = state.candidates.filter((candidate) => candidate.admitted);
  const frontier: Frontier = new Map(pool.map((candidate) => [candidate, []]));
  const leaderCounts = new Map<string, number>();
  for (const rowId of state.validationRowIds) {
    const leaders = leadersOf(pool, rowId);
    leaderCounts.set(rowId, leaders.length);
    for (const leader of leaders) frontier.get(leader)?.push(rowId);
  }

  // Among equal means the later candidate goes first, so that the best one, which wins ties by age, tends to stay.
  const weakestFirst = pool
    .map((candidate) => ({ candidate, mean: standingOf(state, candidate).mean }))
    .reverse()
    .sort((one, other) => one.mean - other.mean);
  for (const { candidate } of weakestFirst) {
    const rowsLed = frontier.get(candidate) ?? [];
    if (rowsLed.some((rowId) => leaderCounts.get(rowId) === 1)) continue;
    frontier.delete(candidate);
    for (const rowId of rowsLed) leaderCounts.set(rowId, (leaderCounts.get(rowId) ?? 0) - 1);
  }
  return frontier;
}

/** Draws from the frontier, in proportion to the rows that each candidate leads. */
export function drawParent(frontier: Frontier, random: Random): ScoredCandidate | undefined {
  return pick(
    [...frontier].flatMap(([candidate, rowsLed]) => rowsLed.map(() => candidate)),
    random,
  );
}

function leadersOf(pool: readonly ScoredCandidate[], rowId: string): ScoredCandidate[] {
  const scores = pool.map((candidate) => scoreOf(candidate.cells.get(rowId)));
  const top = Math.max(...scores.filter((score) => score !== undefined));
  return pool.filter((_, index) => scores[index] !== undefined && ties(scores[index], top));
}
