import { BudgetSpent } from "../../ledger/budget";
import { clamp } from "../../record/arithmetic";
import type { StopReason } from "../../record/events";
import { isShown } from "../../record/verdict";
import { firstExamples } from "./examples";
import { Iterations, tryFreeCandidate } from "./iteration";
import { setAsideForOldTexts } from "./oldTexts";
import type { Search } from "./search";
import { isLeaderPerfect, reasonToStop } from "./stops";

/** Proposals in flight can't learn from each other, so a second starts only where this many more can follow. */
const PROPOSALS_FOR_EACH_IN_FLIGHT = 6;
const MOST_IN_FLIGHT = 3;

/** Runs iterations, with no barrier between those in flight, until something ends the search. */
export async function evolve(search: Search): Promise<StopReason> {
  const { ledger } = search;
  const iterations = new Iterations(search);
  const inFlight = new Set<Promise<void>>();
  const budget = { ranOut: false };
  const run = async (iteration: number): Promise<void> => {
    const ruling = await iterations.run(iteration).catch((error: unknown) => {
      if (!(error instanceof BudgetSpent)) throw error;
      budget.ranOut = true;
      return { result: "skipped", reason: "The budget ran out." } as const;
    });
    ledger.emit({ type: "iterationEnded", iteration, ...ruling });
  };

  await compareOnCommonRows(search);
  await ledger.finishIterations(run);
  // A resumed run may have opened without examples, as one does whose first budget had no room for them.
  if (search.state.iterations.length > 0 && !reasonToStop(search, 0))
    await tryFreeCandidate(search, 0, firstExamples);
  for (;;) {
    setAsideForOldTexts(search);
    if (inFlight.size === 0) {
      await compareOnMoreRows(search);
      ledger.requireGoing();
    }
    const reason = budget.ranOut ? "budget" : reasonToStop(search, inFlight.size);
    if (reason && inFlight.size === 0) return reason;
    if (reason || !ledger.isGoing || inFlight.size >= roomInFlight(search)) {
      await Promise.race(inFlight);
      continue;
    }
    const started = run(search.state.iterations.length + 1)
      .catch((error: unknown) => ledger.notice(error))
      .finally(() => inFlight.delete(started));
    inFlight.add(started);
  }
}

/** A leader that gets every common row right may still fail others, so the common rows double until it does. */
async function compareOnMoreRows(search: Search): Promise<void> {
  const { ledger, options } = search;
  const all = options.rows.validation.slice(0, options.parts.validationRows);
  while (search.goal.needsFailures && isLeaderPerfect(search)) {
    const { common, state } = search;
    const more = all.filter((row) => !common.includes(row)).slice(0, common.length);
    // The seed and the leader run the new rows, and a child must then be able to run them all.
    if (more.length === 0 || ledger.budget.callsLeft(1) < common.length + 3 * more.length) return;
    const validationRowIds = [...common, ...more].map(({ id }) => id);
    ledger.emit({ type: "planned", validationRowIds, verdictCalls: state.verdictCalls });
    await compareOnCommonRows(search);
  }
}

/** The common rows change with a new budget too. Every challenger meets these two on all of them. */
async function compareOnCommonRows(search: Search): Promise<void> {
  const sides = new Set([search.seed, search.leader]);
  await search.ledger.all([...sides].map((side) => search.scoring.cover(0, side, search.common)));
  // What the sealed rows have shown stands above what the rows that chose the leader say.
  if (!isShown(search.state.verdict) && search.goal.isLeaderBeaten(search))
    search.ledger.emit({ type: "led", candidateId: search.seed.id });
}

function roomInFlight({ ledger, options, common, state }: Search): number {
  const { maxIterations = Infinity } = state.setup?.limits ?? {};
  const each = common.length + ledger.budget.reflectionPrice;
  const proposals = Math.min(ledger.budget.callsLeft() / each, maxIterations - state.iterations.length);
  // Evaluations that must run one at a time, such as timings, leave nothing to overlap.
  const most = clamp(Math.floor(options.concurrency / 2), 1, MOST_IN_FLIGHT);
  // The first proposal goes alone, since it often mends most of what is wrong.
  const ended = state.iterations.filter(({ result }) => result).length;
  const usual = Math.min(Math.floor(proposals / PROPOSALS_FOR_EACH_IN_FLIGHT), ended + 1);
  return options.parts.proposalsInFlight ?? clamp(usual, 1, most);
}
