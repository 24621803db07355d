import type { RunState } from "../../record/state";

/** Before this much of a limit is used, the pace says little. */
const LEAST_SHARE = 0.05;

/** The search goes at its own pace so far. The verdict waits for no reflection, and so goes as the seed's scoring did. */
export function secondsLeft(state: RunState): number | undefined {
  const { startedAt = 0, updatedAt = 0, opening, usage, setup, testStart, tests = [] } = state;
  if (!opening?.usage.evaluatorCalls) return undefined;
  const elapsed = (updatedAt - startedAt) / 1000;
  // Research or a draft may have slowed the opening.
  const aCall = Math.min(opening.seconds / opening.usage.evaluatorCalls, elapsed / usage.evaluatorCalls);
  if (state.isSearchOver) return testStart && Math.max(0, 2 * testStart.pairs - tests.length) * aCall;
  const done = state.iterations.filter(({ result }) => result).length;
  if (done === 0) return undefined;

  const { maxCalls, maxCost, maxIterations, maxMinutes = Infinity } = setup?.limits ?? {};
  const { verdictCalls = 0 } = state;
  const verdictCost = (verdictCalls * opening.usage.knownCost) / opening.usage.evaluatorCalls;
  const until = (limit: number | undefined, setAside: number, used: number, atOpening: number): number =>
    limit === undefined || used <= atOpening || used < LEAST_SHARE * limit
      ? Infinity
      : ((elapsed - opening.seconds) * (limit - setAside - used)) / (used - atOpening);
  const search = Math.min(
    until(maxCalls, verdictCalls, usage.evaluatorCalls, opening.usage.evaluatorCalls),
    until(maxCost, verdictCost, usage.knownCost, opening.usage.knownCost),
    until(maxIterations, 0, done, 0),
    60 * maxMinutes - elapsed,
  );
  return Number.isFinite(search) ? Math.max(0, search) + verdictCalls * aCall : undefined;
}
