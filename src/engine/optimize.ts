import { messageOf, Problem } from "../problem";
import { BudgetSpent } from "./budget";
import type { Components, Ending, Setup, StopReason } from "./events";
import { fitPlan, type Plan } from "./plan";
import type { Proposer } from "./ports";
import type { Random } from "./random";
import { referenceStrategy } from "./reference";
import type { Row } from "./row";
import { Search, type SearchOptions } from "./search";
import type { RunState } from "./state";

export interface OptimizeOptions extends SearchOptions {
  /** A component with no text is drafted from the objective. */
  seed: Components;
  strategy: keyof typeof STRATEGIES;
  mode: Setup["mode"];
  training: readonly Row[];
  plan: Plan;
  proposer: Proposer;
  random: Random;
  warnings: readonly string[];
}

export interface RunResult {
  state: RunState;
  ending: Ending;
  /** What made the run fail, if it did. */
  error?: unknown;
}

const STRATEGIES = { reference: referenceStrategy };
const DRAFT_ATTEMPTS = 3;

/** Runs one optimization to its end. However it ends, the last event says so and the best so far is kept. */
export async function optimize(options: OptimizeOptions): Promise<RunResult> {
  const { seed, strategy, mode, limits, evaluator, signal } = options;
  const search = new Search(options);
  const end = (ending: Ending, error?: unknown): RunResult => {
    search.emit({ type: "ended", ending });
    return { state: search.state, ending, error };
  };

  search.emit({
    type: "started",
    setup: { strategy, mode, limits, drafted: emptyIn(seed), range: evaluator.range },
  });
  for (const message of options.warnings) search.emit({ type: "warned", message });
  try {
    const stopReason = await searchWithinBudget(search, options);
    if (search.state.usage.failedCalls > 0) search.requireAnyScore();
    return end({ status: "finished", stopReason });
  } catch (error) {
    if (signal.aborted) return end({ status: "stopped", stopReason: "user" });
    return end({ status: "failed", stopReason: "error", error: messageOf(error) }, error);
  }
}

async function searchWithinBudget(search: Search, options: OptimizeOptions): Promise<StopReason> {
  try {
    const plan = await scoreSeed(search, options);
    return await STRATEGIES[options.strategy]({ ...options, search, plan });
  } catch (error) {
    if (error instanceof BudgetSpent) return "budget";
    throw error;
  }
}

async function scoreSeed(search: Search, options: OptimizeOptions): Promise<Plan> {
  let plan = adoptPlan(search, options.plan, options.limits.maxCalls ?? Infinity);
  const components = { ...options.seed };
  const missing = emptyIn(options.seed);
  for (const name of missing) components[name] = await draft(search, options.proposer, name);
  const seed = search.addCandidate(0, components, []);

  // One row goes first: it shows a broken set-up for the price of one call, and what a call costs.
  await search.score(0, seed, plan.validation.slice(0, 1));
  if (search.budget.limitsCost)
    plan = adoptPlan(search, plan, search.budget.callsLeft() + search.state.usage.evaluatorCalls);
  await search.score(0, seed, plan.validation.slice(1));

  // A first draft may well crash the evaluator, and reflection can mend that. The user's own text should not.
  if (missing.length === 0) search.requireAnyScore();
  search.emit({ type: "admitted", candidateId: seed.id });
  return plan;
}

function adoptPlan(search: Search, wanted: Plan, calls: number): Plan {
  const { plan, warning } = fitPlan(wanted, calls);
  const validationRowIds = plan.validation.map((row) => row.id);
  search.emit({ type: "planned", validationRowIds, minibatchSize: plan.minibatchSize });
  if (warning) search.emit({ type: "warned", message: warning });
  return plan;
}

async function draft(search: Search, proposer: Proposer, component: string): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const proposal = await search.reflect(0, (context) => proposer.draft(component, context));
    if ("text" in proposal) return proposal.text;
    if (attempt === DRAFT_ATTEMPTS) {
      throw new Problem("system", `The reflection model drafted no usable seed. ${proposal.refusal}`, {
        action: "chooseModels",
      });
    }
  }
}

function emptyIn(seed: Components): string[] {
  return Object.keys(seed).filter((name) => seed[name]?.trim() === "");
}
