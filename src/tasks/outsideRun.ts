import { Budget, BudgetSpent } from "../ledger/budget";
import type { CallContext } from "../ledger/calls";
import { Problem } from "../problem";
import { dollars } from "../text/figures";
import type { Task } from "./settings/readSettings";

/** For calls that the user asks for outside a run. Together they keep to the task's cost limit. */
export function outsideRun(
  { budget }: Pick<Task, "budget">,
  signal: AbortSignal,
  warn: (message: string) => void = () => undefined,
): CallContext {
  const maxCost = typeof budget === "object" ? budget.maxCost : undefined;
  const money = new Budget({ maxCost }, () => undefined);
  const spent = new Problem("input", `Another call could pass the cost limit of ${dollars(maxCost ?? 0)}.`);
  return {
    iteration: 0,
    signal,
    warn,
    meter: {
      limitsCost: money.limitsCost,
      reserve: (role, worstCase) =>
        money.reserve(role, worstCase).catch((error: unknown) => {
          throw error instanceof BudgetSpent ? spent : error;
        }),
    },
  };
}
