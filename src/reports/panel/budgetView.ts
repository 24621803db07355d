import type { RunState } from "../../engine/state";
import { counted, dollars, durationText } from "../figures";
import { budgetShare, usageText } from "../summary";

export interface BudgetView {
  share: number;
  used: string;
  /** Of each limit, and the time that this is likely to take. */
  left: string;
}

/** Before this, a run's pace says little. */
const LEAST_SHARE = 0.05;

export function budgetView(state: RunState): BudgetView {
  const { setup, usage, iterations } = state;
  const { maxCalls, maxCost, maxIterations } = setup?.limits ?? {};
  const left = (most: number, used: number): number => Math.max(0, most - used);
  const limits = [
    maxCalls && `${left(maxCalls, usage.evaluatorCalls)} of ${counted(maxCalls, "call")}`,
    maxCost && `${dollars(left(maxCost, usage.knownCost))} of ${dollars(maxCost)}`,
    maxIterations && `${left(maxIterations, iterations.length)} of ${counted(maxIterations, "iteration")}`,
  ];
  const seconds = secondsLeft(state);
  const time = seconds === undefined ? "" : `, about ${durationText(Math.max(1, seconds))}`;
  return {
    share: budgetShare(state),
    used: usageText(state),
    left: `Left: ${limits.filter(Boolean).join(", ")}${time}`,
  };
}

/** At the pace so far. */
function secondsLeft(state: RunState): number | undefined {
  const {
    startedAt = 0,
    updatedAt = 0,
    isSearchOver,
    testStart,
    tests = [],
    usage,
    setup,
    iterations,
  } = state;
  const elapsed = (updatedAt - startedAt) / 1000;
  if (isSearchOver)
    return testStart && (Math.max(0, 2 * testStart.pairs - tests.length) * elapsed) / usage.evaluatorCalls;
  // An iteration uses up its share of the limit when it starts, and its time only by its end.
  const share = budgetShare({ ...state, iterations: iterations.filter(({ result }) => result) });
  if (share < LEAST_SHARE || !iterations.some(({ result }) => result)) return undefined;
  return Math.min((elapsed * (1 - share)) / share, 60 * (setup?.limits.maxMinutes ?? Infinity) - elapsed);
}
