import { messageOf } from "../problem";
import { BudgetSpent } from "./budget";
import type { Components, Ending, StopReason } from "./events";
import { evolve } from "./evolve";
import { emptyIn, openWith } from "./opening";
import type { Parts, StrategyName } from "./parts";
import { BUDGET_SIZES, callsFor, planFor, type Plan, type SearchRows } from "./plan";
import type { Proposer, VerdictHistory } from "./ports";
import { probeEvaluator, type Probe } from "./probe";
import type { Random } from "./random";
import { isModelWritten, type Row } from "./row";
import { scoreMix } from "./scoreMix";
import { Search, type SearchOptions } from "./search";
import type { RunState } from "./state";
import { powerWarning } from "./verdict/power";
import { testFinalist } from "./verdict/testFinalist";

export interface OptimizeOptions extends SearchOptions {
  /** A component with no text is drafted from the objective. */
  seed: Components;
  strategy: StrategyName;
  parts: Parts;
  rows: SearchRows;
  sealed: readonly Row[];
  history?: VerdictHistory;
  probe?: Probe;
  /** If given, it is scored beside the seed, and there is no search. */
  mix?: Components;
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

/** Runs one optimization to its end. However it ends, the last event says so and the best so far is kept. */
export async function optimize(options: OptimizeOptions): Promise<RunResult> {
  const { seed, strategy, parts, rows, sealed, limits, evaluator, signal, random, history } = options;
  const search = new Search(options);
  const end = (ending: Ending, error?: unknown): RunResult => {
    search.emit({ type: "ended", ending });
    return { state: search.state, ending, error };
  };

  const sparse = parts.race || parts.validationRows !== undefined;
  const { mode, basis } = rows;
  search.emit({
    type: "started",
    setup: {
      ...{ strategy, frontier: parts.frontier, sparse, mode, basis, sealedRows: sealed.length },
      ...{ limits, drafted: emptyIn(seed), range: evaluator.range },
      modelWrittenRows: testedRows(options).filter(isModelWritten).length || undefined,
    },
  });
  for (const message of options.warnings) search.emit({ type: "warned", message });
  try {
    if (options.mix) {
      await scoreMix(search, seed, options.mix, rows);
      return end({ status: "finished", stopReason: "scored" });
    }
    const { stopReason, plan } = await searchWithinBudget(search, options);
    if (search.state.usage.failedCalls > 0) search.requireAnyScore();
    search.budget.setAside(0);
    await testFinalist(search, {
      rows: testedRows(options),
      plannedPairs: plan.verdictPairs,
      random,
      history,
    });
    return end({ status: "finished", stopReason });
  } catch (error) {
    if (signal.aborted) return end({ status: "stopped", stopReason: "user" });
    return end({ status: "failed", stopReason: "error", error: messageOf(error) }, error);
  }
}

async function searchWithinBudget(
  search: Search,
  options: OptimizeOptions,
): Promise<{ stopReason: StopReason; plan: Plan }> {
  const { proposer, random, parts, rows, limits } = options;
  const tested = testedRows(options).length;
  const adoptPlan = (): Plan => {
    search.budget.setAside(0);
    const calls = search.budget.callsLeft() + search.state.usage.evaluatorCalls;
    const proposals = Math.max(limits.maxIterations ?? 0, BUDGET_SIZES.medium);
    const plan = planFor(
      rows,
      tested,
      parts,
      Number.isFinite(calls) ? calls : callsFor(rows, tested, parts, proposals),
    );
    search.budget.setAside(2 * plan.verdictPairs);
    search.emit({ type: "planned", validationRowIds: plan.validation.map(({ id }) => id) });
    if (plan.warning) search.emit({ type: "warned", message: plan.warning });
    return plan;
  };

  const evolution = { search, proposer, random, parts, rows, plan: adoptPlan() };
  try {
    await research(search, options);
    const { plan, sample } = await openWith(options.seed, evolution, adoptPlan);
    evolution.plan = plan;
    if (options.probe) await probeEvaluator(search, options.probe, sample);
    const warning = powerWarning(search.state, sample, plan.verdictPairs, (options.history?.count ?? 0) + 1);
    if (warning) search.emit(warning);
    return { stopReason: await evolve(evolution, options.concurrency), plan };
  } catch (error) {
    if (error instanceof BudgetSpent) return { stopReason: "budget", plan: evolution.plan };
    throw error;
  }
}

async function research(search: Search, { proposer, seed }: OptimizeOptions): Promise<void> {
  const known = search.state.findings;
  try {
    const findings = await proposer.research?.(seed, known, search.contextFor(0));
    if (findings && !known) search.emit({ type: "researched", findings });
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    search.emit({
      type: "warned",
      message: "The cost limit is too low for web research, so there was none.",
    });
  }
}

/** What the verdict runs on. */
export function testedRows({ rows, sealed }: Pick<OptimizeOptions, "rows" | "sealed">): readonly Row[] {
  return rows.basis === "sealed" ? sealed : rows.validation;
}
