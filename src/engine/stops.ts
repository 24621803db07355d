import { BUDGET_SIZES } from "../ledger/budget";
import { ties } from "../record/arithmetic";
import { estimatedScore } from "../record/estimates";
import type { StopReason } from "../record/events";
import { isPerfect, scoreOf } from "../record/scores";
import type { Evolution } from "./evolution";
import { callsToKeep } from "./plan";

const MOST_REFUSALS_IN_A_ROW = 10;

/** Why no further iteration should start. One that the budget couldn't see through would only waste its calls. */
export function reasonToStop(
  { search, plan, rows, memory }: Evolution,
  inFlight: number,
): StopReason | undefined {
  const {
    state,
    leader,
    ledger: { budget },
  } = search;
  const { maxCalls, maxIterations, maxMinutes, targetScore, patience = Infinity } = state.setup?.limits ?? {};
  // A cost limit alone would never end a run whose calls are free.
  const unbounded = (maxCalls ?? maxMinutes) === undefined && state.usage.knownCost === 0;
  const minutes = ((state.updatedAt ?? 0) - (state.startedAt ?? 0)) / 60_000;
  const attempts = inFlight + 1;

  if (state.offers.length > 0 && budget.callsLeft() >= plan.raceRows) return undefined;
  if (memory.exhausted || rows.validation.every(({ id }) => isPerfect(state, scoreOf(leader.cells.get(id)))))
    return "perfect";
  if (targetScore !== undefined) {
    const score = estimatedScore(state, leader) ?? -Infinity;
    if (score > targetScore || ties(score, targetScore)) return "score";
  }
  if (memory.refusals.length + inFlight >= MOST_REFUSALS_IN_A_ROW) return "no-proposals";
  if (memory.sinceImprovement >= patience) return "patience";
  if (minutes >= (maxMinutes ?? Infinity)) return "time";
  if (state.iterations.length >= (maxIterations ?? (unbounded ? BUDGET_SIZES.medium : Infinity)))
    return "iterations";
  if (budget.callsLeft(attempts) < attempts * callsToKeep(plan)) return "budget";
  return undefined;
}
