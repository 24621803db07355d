import type { Role } from "./events";
import type { InFlight, Lost, RunState, Unbilled } from "./state";

// A lost call was sent, and its answer never came: a stop, a kill or a broken stream cut it off.

const NOTHING_LOST: Lost = { cost: 0, costInTest: 0, callsInTest: 0 };

/** The test of the finalist has begun, and more calls would finish it. */
export function isTestOpen({ testStart, verdict }: RunState): boolean {
  return testStart !== undefined && (!verdict || verdict.obstacle === "budget");
}

export function withoutRequest(inFlight: InFlight | undefined, role: Role): InFlight | undefined {
  const at = inFlight?.requests.findIndex((one) => one.role === role) ?? -1;
  return inFlight && at >= 0 ? { ...inFlight, requests: inFlight.requests.toSpliced(at, 1) } : inFlight;
}

/** @param calls evaluator calls that gave no outcome */
export function afterLosing(
  state: RunState,
  calls: number,
  requests: readonly Unbilled[],
): Pick<RunState, "usage" | "lost"> {
  const { usage, lost = NOTHING_LOST } = state;
  // A command is free until it has reported a cost.
  const billable = requests.filter(({ role, most }) => (role === "evaluator" ? most : most !== 0));
  const cost = billable.reduce((total, { likely }) => total + likely, 0);
  const inTest = Number(isTestOpen(state));
  return {
    usage: {
      ...usage,
      evaluatorCalls: usage.evaluatorCalls + calls,
      lostCalls: usage.lostCalls + billable.length,
      lostCost: billable.reduce((total, { most = 0 }) => total + most, usage.lostCost),
    },
    lost: {
      cost: lost.cost + cost,
      costInTest: lost.costInTest + inTest * cost,
      callsInTest: lost.callsInTest + inTest * calls,
    },
  };
}

/** A run whose process is gone, with what it had in flight counted as lost. */
export function afterKill(state: RunState): RunState {
  const { inFlight, usage } = state;
  if (!inFlight) return state;
  const calls = Math.max(0, inFlight.calls - usage.evaluatorCalls);
  return { ...state, ...afterLosing(state, calls, inFlight.requests), inFlight: undefined };
}

/** Those of an earlier test count like any others. */
export function beforeTest({ lost }: RunState): Lost | undefined {
  return lost && { ...NOTHING_LOST, cost: lost.cost };
}
