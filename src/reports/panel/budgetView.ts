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
  const done = iterations.filter(({ result }) => result).length;
  if (done === 0) return undefined;
  const {
    maxCalls = Infinity,
    maxCost = Infinity,
    maxIterations = Infinity,
    maxMinutes = Infinity,
  } = setup?.limits ?? {};
  const restOf = (share: number): number =>
    share < LEAST_SHARE ? Infinity : (elapsed * (1 - share)) / share;
  // Calls and money pay for the verdict too. Iterations and minutes limit only the search.
  const search = Math.min(restOf(done / maxIterations), Math.max(0, 60 * maxMinutes - elapsed));
  const verdict = (2 * (setup?.sealedRows ?? 0) * elapsed) / usage.evaluatorCalls;
  const seconds = Math.min(
    search + verdict,
    restOf(Math.max(usage.evaluatorCalls / maxCalls, usage.knownCost / maxCost)),
  );
  return Number.isFinite(seconds) ? seconds : undefined;
}
