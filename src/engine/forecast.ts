import { BUDGET_SIZES } from "../ledger/budget";
import { mean } from "../record/arithmetic";
import type { Limits } from "../record/events";
import { callsFor, type SearchRows, callsPerProposal, planFor } from "./plan";
import type { Parts } from "./settings";

/** One call as it really went. */
export interface Sample {
  cost: number | null;
  seconds: number;
}

export interface Outlook extends Sample {
  calls: number;
  reflections: number;
}

export interface Forecast {
  likely: Outlook;
  greatest: Outlook;
}

interface RunShape {
  rows: SearchRows;
  tested: number;
  parts: Parts;
  limits: Limits;
  concurrency: number;
}

/** Candidates are longer than their seed, and so dearer and slower: at the most, by about this much. */
const MOST_GROWTH = 2;
/** The rows of a minibatch or of a race's leg are all that run at once. */
const CALLS_SIDE_BY_SIDE = 4;
const MOST_PROPOSALS = 10_000;

/**
 * What a whole run would use. Likely: every other proposal is scored in full, and calls go as the samples did.
 * Greatest: every proposal loses at once, which buys the most reflections, and no calls overlap.
 */
export function forecast(shape: RunShape, calls: readonly Sample[], reflection: Sample): Forecast {
  const { rows, tested, parts, limits, concurrency } = shape;
  const fixed = callsFor(rows, tested, parts, 0);
  const budgetCalls = limits.maxCalls ?? callsFor(rows, tested, parts, BUDGET_SIZES.medium);
  const { least, most } = callsPerProposal(
    rows,
    parts,
    planFor(rows, tested, parts, budgetCalls).common.length,
  );
  const isPriced = [...calls, reflection].every(({ cost }) => cost !== null);

  const outlookOf = (
    each: number,
    summary: (values: number[]) => number,
    growth: number,
    atOnce: number,
  ): Outlook => {
    const [callCost, callSeconds] = [
      summary(calls.map(({ cost }) => cost ?? 0)),
      summary(calls.map(({ seconds }) => seconds)),
    ];
    const { maxCalls = Infinity, maxCost = Infinity, maxIterations = MOST_PROPOSALS } = limits;
    const mostCalls = Math.min(maxCalls, callCost > 0 ? Math.floor(maxCost / callCost) : Infinity);
    const overhead = Math.min(fixed, mostCalls / 2);
    const proposalCost = each * callCost + (reflection.cost ?? 0);
    const affordable = proposalCost > 0 ? (maxCost - overhead * callCost) / proposalCost : Infinity;
    const reflections = Math.max(
      1,
      Math.floor(Math.min(maxIterations, (maxCalls - overhead) / each, affordable)),
    );
    const count = Math.ceil(
      Math.min(
        mostCalls,
        overhead + reflections * (reflections === maxIterations && growth > 1 ? most : each),
      ),
    );
    return {
      calls: count,
      reflections,
      cost: isPriced
        ? Math.min(maxCost, growth * (count * callCost + reflections * (reflection.cost ?? 0)))
        : null,
      seconds: growth * ((count * callSeconds) / atOnce + reflections * reflection.seconds),
    };
  };
  const [likely, greatest] = [
    outlookOf((least + most) / 2, mean, 1, Math.min(concurrency, CALLS_SIDE_BY_SIDE)),
    outlookOf(least, (values) => Math.max(...values), MOST_GROWTH, 1),
  ];
  return { likely, greatest: { ...greatest, calls: Math.max(greatest.calls, likely.calls) } };
}
