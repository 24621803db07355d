import type { StopReason } from "./events";
import { bestCandidate, isPerfect, standingOf } from "./ranking";
import type { Search } from "./search";

const MOST_REFUSALS_IN_A_ROW = 10;
/** A cost limit alone would never end a run whose calls are free. */
const MOST_FREE_ITERATIONS = 20;

/** Why no further iteration should start. One that the budget couldn't see through would only waste its calls. */
export function reasonToStop(
  search: Search,
  refusalsInARow: number,
  callsNeeded: number,
): StopReason | undefined {
  const { state, budget } = search;
  const { maxCalls, maxIterations } = state.setup?.limits ?? {};
  const unbounded = maxCalls === undefined && state.usage.knownCost === 0;
  const best = bestCandidate(state);

  if (best && isPerfect(state, standingOf(state, best))) return "perfect";
  if (refusalsInARow >= MOST_REFUSALS_IN_A_ROW) return "no-proposals";
  if (state.iterations.length >= (maxIterations ?? (unbounded ? MOST_FREE_ITERATIONS : Infinity)))
    return "iterations";
  if (budget.callsLeft(1) < callsNeeded) return "budget";
  return undefined;
}
