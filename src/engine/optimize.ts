import { BudgetSpent, BUDGET_SIZES } from "../ledger/budget";
import { controlsOf, type Controls } from "../ledger/controls";
import type { RunResult } from "../ledger/endings";
import type { Ledger } from "../ledger/ledger";
import { emptyIn } from "../record/components";
import type { Components, Limits, Setup, StopReason } from "../record/events";
import { isModelWritten, type Row } from "../record/row";
import type { VerdictHistory } from "../record/verdict";
import type { Evolution } from "./evolution";
import { evolve } from "./evolve";
import { newMemory, type Memory } from "./memory";
import { openWith } from "./opening";
import type { Parts } from "./parts";
import { callsFor, planFor, type Plan, type SearchRows } from "./plan";
import type { Proposer } from "./ports";
import { probeEvaluator, type Probe } from "./probe";
import { restoredRandom, type Random } from "./random";
import { scoreMix } from "./scoreMix";
import { Search, type SearchOptions } from "./search";
import type { StrategyName } from "./settings";
import { powerWarning } from "./verdict/power";
import { testFinalist } from "./verdict/testFinalist";

export interface OptimizeOptions extends SearchOptions {
  /** A component with no text is drafted from the objective. */
  seed: Components;
  strategy: StrategyName;
  parts: Parts;
  rows: SearchRows;
  columns?: Setup["columns"];
  sealed: readonly Row[];
  history?: VerdictHistory;
  probe?: Probe;
  /** If given, it is scored beside the seed, and there is no search. */
  mix?: Components;
  proposer: Proposer;
  random: Random;
  warnings: readonly string[];
  /** Limits that replace those of a resumed run, whose search then goes on even if it had ended. */
  newLimits?: Limits;
  /** What a resumed search had learned. */
  memory?: Memory;
  onMemory?: (memory: Memory) => void;
}

/** Starts one optimization. However it ends, the best so far is kept. */
export function optimize(
  ledger: Ledger,
  options: OptimizeOptions,
): { controls: Controls; result: Promise<RunResult> } {
  const { seed, rows, newLimits } = options;
  const [search, controls] = [new Search(ledger, options), controlsOf(ledger)];
  const work = async (): Promise<StopReason> => {
    begin(search, options);
    if (options.mix) {
      await scoreMix(search, seed, options.mix, rows);
      return "scored";
    }
    if (newLimits && search.state.testStart && !search.state.verdict) {
      // A test that was begun is paid for in part, and counts as a try, so it is finished first.
      ledger.budget.limits = newLimits;
      await conclude(search, options, await searchWithinBudget(search, { ...options, newLimits: undefined }));
      ledger.catchUp();
    }
    if (newLimits) controls.setLimits(newLimits);
    const searched = await searchWithinBudget(search, options);
    controls.close();
    await conclude(search, options, searched);
    return searched.stopReason;
  };
  return { controls, result: ledger.run(() => work().finally(() => controls.close())) };
}

function begin(search: Search, options: OptimizeOptions): void {
  const { seed, strategy, parts, rows, sealed, evaluator, warnings } = options;
  const { mode, basis } = rows;
  const setup = {
    strategy,
    frontier: parts.frontier,
    mode,
    basis,
    sealedRows: sealed.length,
    limits: search.ledger.budget.limits,
    columns: options.columns,
    drafted: emptyIn(seed),
    range: evaluator.range,
    isSpeed: evaluator.isSpeed,
    sparse: parts.race || parts.validationRows !== undefined,
    modelWrittenRows: testedRows(options).filter(isModelWritten).length || undefined,
  };
  search.ledger.emit(search.state.setup ? { type: "resumed" } : { type: "started", setup });
  for (const message of warnings) search.ledger.emit({ type: "warned", message });
}

interface Searched extends Pick<Evolution, "plan" | "random"> {
  stopReason: StopReason;
}

async function searchWithinBudget(search: Search, options: OptimizeOptions): Promise<Searched> {
  const { proposer, parts, rows, newLimits } = options;
  const opens = search.ledger.past?.isOpening ?? true;
  const memory =
    (opens ? undefined : options.memory) ??
    newMemory(search.state.iterations.filter(({ result }) => result).length);
  if (newLimits) Object.assign(memory, { plannedCalls: undefined, refusals: [], sinceImprovement: 0 });
  const random = memory.random ? restoredRandom(memory.random) : options.random;
  const checkpoint = (): void => options.onMemory?.({ ...memory, random: [...random.getState()] });
  const replan = (calls?: number): Plan => adoptPlan(search, options, memory, calls);

  const evolution: Evolution = {
    search,
    proposer,
    random,
    memory,
    parts,
    rows,
    plan: replan(memory.plannedCalls),
  };
  const ended = (stopReason: StopReason): Searched => ({ stopReason, plan: evolution.plan, random });
  const { testStart, isSearchOver } = search.state;
  if (isSearchOver) return ended(testStart?.stopReason ?? "budget");
  try {
    await research(search, options);
    if (opens) {
      const { plan, sample } = await openWith(options.seed, evolution, replan);
      evolution.plan = plan;
      if (options.probe) await probeEvaluator(search, options.probe, sample);
      const warning = powerWarning(
        search.state,
        sample,
        plan.verdictPairs,
        (options.history?.count ?? 0) + 1,
      );
      if (warning) search.ledger.emit(warning);
    }
    // Writing it again at once would risk the only copy.
    if (opens || newLimits) checkpoint();
    return ended(await evolve(evolution, options.concurrency, checkpoint));
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    search.ledger.catchUp();
    return ended("budget");
  }
}

async function conclude(
  search: Search,
  options: OptimizeOptions,
  { stopReason, plan, random }: Searched,
): Promise<void> {
  if (search.state.usage.failedCalls > 0) search.requireAnyScore();
  search.ledger.budget.setAside(0);
  if (search.state.verdict) return;
  const { history } = options;
  await testFinalist(search, {
    rows: testedRows(options),
    plannedPairs: plan.verdictPairs,
    random,
    history,
    stopReason,
  });
}

/** @param plannedCalls by default, all that the budget pays for */
function adoptPlan(search: Search, options: OptimizeOptions, memory: Memory, plannedCalls?: number): Plan {
  const [{ rows, parts }, { budget }] = [options, search.ledger];
  const tested = testedRows(options).length;
  budget.setAside(0);
  const affordable = budget.callsLeft() + search.state.usage.evaluatorCalls;
  const proposals = Math.max(budget.limits.maxIterations ?? 0, BUDGET_SIZES.medium);
  memory.plannedCalls =
    plannedCalls ?? (Number.isFinite(affordable) ? affordable : callsFor(rows, tested, parts, proposals));
  const plan = planFor(rows, tested, parts, memory.plannedCalls);
  const verdictCalls = 2 * plan.verdictPairs;
  budget.setAside(verdictCalls);
  search.ledger.emit({
    type: "planned",
    validationRowIds: plan.validation.map(({ id }) => id),
    verdictCalls,
  });
  if (plan.warning) search.ledger.emit({ type: "warned", message: plan.warning });
  return plan;
}

async function research(search: Search, { proposer, seed }: OptimizeOptions): Promise<void> {
  const known = search.state.findings;
  try {
    const findings = await proposer.research?.(seed, known, search.ledger.contextFor(0));
    if (findings && !known) search.ledger.emit({ type: "researched", findings });
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    search.ledger.emit({
      type: "warned",
      message: "The cost limit is too low for web research, so there was none.",
    });
  }
}

/** What the verdict runs on. */
export function testedRows({ rows, sealed }: Pick<OptimizeOptions, "rows" | "sealed">): readonly Row[] {
  return rows.basis === "sealed" ? sealed : rows.validation;
}
