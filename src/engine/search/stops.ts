import { BUDGET_SIZES } from "../../ledger/budget";
import { ties } from "../../record/arithmetic";
import type { StopReason } from "../../record/events";
import { measuredScore } from "../../record/measured";
import { isPerfect, scoreOf } from "../../record/scores";
import { wasRefused, type Iteration } from "../../record/state";
import { callsPerProposal } from "../plan";
import { CUT_OFF } from "../ports";
import type { Search } from "./search";

const MOST_REFUSALS_IN_A_ROW = 10;
/** These are the dearest replies that there are, and a model that was twice asked to be brief will not become so. */
const MOST_CUT_OFF_IN_A_ROW = 3;

/** Why no further iteration should start. One that the budget couldn't see through would only waste its calls. */
export function reasonToStop(search: Search, inFlight: number): StopReason | undefined {
  const { state, leader, common, ledger, options } = search;
  const { maxCalls, maxIterations, maxMinutes, targetScore, patience } = state.setup?.limits ?? {};
  // A cost limit alone would never end a run whose calls are free.
  const unbounded = (maxCalls ?? maxMinutes) === undefined && state.usage.knownCost === 0;
  const minutes = ((state.updatedAt ?? 0) - (state.startedAt ?? 0)) / 60_000;
  // New limits give a search that had given up a new start.
  const ended = state.iterations.slice(state.iterationsAtNewLimits).filter(({ result }) => result);

  if (state.offers.length > 0 && ledger.budget.callsLeft() >= common.length) return undefined;
  const reached = search.goal.reasonToStop(search);
  if (reached) return reached;
  if (targetScore !== undefined) {
    const score = measuredScore(state, leader) ?? -Infinity;
    if (score > targetScore || ties(score, targetScore)) return "score";
  }
  // Those in flight may end as the last ones did.
  const reaches = (most: number, isLike: (iteration: Iteration) => boolean): boolean => {
    const streak = ended.length - 1 - ended.findLastIndex((one) => !isLike(one));
    return streak > 0 && streak + inFlight >= most;
  };
  if (reaches(MOST_REFUSALS_IN_A_ROW, wasRefused)) return "no-proposals";
  if (reaches(MOST_CUT_OFF_IN_A_ROW, ({ reason }) => reason === CUT_OFF)) return "no-proposals";
  if (patience !== undefined) {
    const last = lastImprovement(search);
    if (ended.filter(({ number }) => number > last).length + inFlight >= patience) return "patience";
  }
  if (minutes >= (maxMinutes ?? Infinity)) return "time";
  if (state.iterations.length >= (maxIterations ?? (unbounded ? BUDGET_SIZES.medium : Infinity)))
    return "iterations";
  const { enough, most } = callsPerProposal(options.rows, options.parts, common.length);
  return ledger.budget.callsLeft(inFlight + 1) < enough + inFlight * most ? "budget" : undefined;
}

export function isLeaderPerfect({ state, leader, common }: Search): boolean {
  return common.every(({ id }) => isPerfect(state, scoreOf(leader.cells.get(id))));
}

/** The last iteration whose leader was a step on from the one before that was. */
function lastImprovement(search: Search): number {
  let mark = search.seed;
  for (const { candidateId: id } of search.state.leads) {
    const leader = search.current({ id });
    if (search.goal.isProgress(search, leader, mark)) mark = leader;
  }
  return mark.iteration;
}
