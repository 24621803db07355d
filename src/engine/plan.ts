import type { Row } from "./row";

export interface Plan {
  validation: readonly Row[];
  minibatchSize: number;
}

/** The fewest kept proposals that a budget must pay for, for the run to be a search at all. */
const LEAST_PROPOSALS = 2;
const AMPLE_PROPOSALS = 20;
/** About this share of proposals passes the gate, and so is run on every validation row. */
const GATE_PASS_RATE = 1 / 3;

/** Shrinks a plan that `calls` can't pay for, and says how little that buys. */
export function fitPlan(wanted: Plan, calls: number): { plan: Plan; warning?: string } {
  const needed = callsFor(wanted, LEAST_PROPOSALS, 1);
  if (calls >= needed) return { plan: wanted };

  const share = calls / needed;
  const minibatchSize = Math.max(1, Math.floor(wanted.minibatchSize * share));
  const rows = Math.floor((calls - 2 * minibatchSize * LEAST_PROPOSALS) / (1 + LEAST_PROPOSALS));
  const plan = { minibatchSize, validation: wanted.validation.slice(0, Math.max(1, rows)) };
  const proposals = Math.max(0, Math.floor((calls - plan.validation.length) / callsForKeptProposal(plan)));
  const onRows =
    wanted.validation.length > 1
      ? `, compared on ${plan.validation.length} of the ${wanted.validation.length} validation rows`
      : "";
  return {
    plan,
    warning: `A budget of ${calls} evaluator calls buys little: about ${proposals} proposals${onRows}. ${ampleCalls(wanted)} calls would be enough for about ${AMPLE_PROPOSALS}.`,
  };
}

export function ampleCalls(plan: Plan): number {
  return callsFor(plan, AMPLE_PROPOSALS, GATE_PASS_RATE);
}

/** The parent and the child each run on the minibatch, and then the child on every validation row. */
export function callsForKeptProposal({ validation, minibatchSize }: Plan): number {
  return 2 * minibatchSize + validation.length;
}

function callsFor({ validation, minibatchSize }: Plan, proposals: number, passRate: number): number {
  return validation.length * (1 + Math.ceil(proposals * passRate)) + 2 * minibatchSize * proposals;
}
