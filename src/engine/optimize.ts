import { BudgetSpent } from "../ledger/budget";
import { messageOf, Outage } from "../problem";
import { emptyIn } from "../record/components";
import type { Components, Ending, Limits, Setup, StopReason } from "../record/events";
import { isModelWritten, type Row } from "../record/row";
import type { RunState } from "../record/state";
import type { VerdictHistory } from "../record/verdict";
import { controlsOf } from "./controls";
import type { Evolution } from "./evolution";
import { evolve } from "./evolve";
import { newMemory, type Memory } from "./memory";
import { openWith } from "./opening";
import type { Parts, StrategyName } from "./parts";
import { BUDGET_SIZES, callsFor, planFor, type Plan, type SearchRows } from "./plan";
import type { Controls, Proposer } from "./ports";
import { probeEvaluator, type Probe } from "./probe";
import { restoredRandom, type Random } from "./random";
import { scoreMix } from "./scoreMix";
import { Paused, Search, type SearchOptions } from "./search";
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
  /** Limits that replace those of the `past` run, whose search then goes on even if it had ended. */
  newLimits?: Limits;
  onMemory?: (memory: Memory) => void;
  onControls?: (controls: Controls) => void;
}

export interface RunResult {
  state: RunState;
  ending: Ending;
  /** What made the run fail or pause, if something did. */
  error?: unknown;
}

/** The reason for aborting a run whose window is closing. */
export class Interrupted extends Error {}

/** Runs one optimization to its end. However it ends, the last event says so and the best so far is kept. */
export async function optimize(options: OptimizeOptions): Promise<RunResult> {
  const { seed, rows, signal, past, newLimits } = options;
  const search = new Search({ ...options, limits: past?.record.setup?.limits ?? options.limits });
  const end = (ending: Ending, error?: unknown): RunResult => {
    search.emit({ type: "ended", ending });
    return { state: search.record, ending, error };
  };

  const controls = controlsOf(search);
  begin(search, options);
  options.onControls?.(controls);
  try {
    if (options.mix) {
      await scoreMix(search, seed, options.mix, rows);
      return end({ status: "finished", stopReason: "scored" });
    }
    if (newLimits && search.state.testStart && !search.state.verdict) {
      // A test that was begun is paid for in part, and counts as a try, so it is finished first.
      search.budget.limits = newLimits;
      await conclude(search, options, await searchWithinBudget(search, { ...options, newLimits: undefined }));
      search.catchUp();
    }
    if (newLimits) controls.setLimits(newLimits);
    const searched = await searchWithinBudget(search, options);
    controls.close();
    await conclude(search, options, searched);
    return end({ status: "finished", stopReason: searched.stopReason });
  } catch (error) {
    const cause: unknown = signal.aborted ? signal.reason : error;
    if (cause instanceof Outage)
      return end({ status: "stopped", stopReason: "outage", error: cause.message }, cause);
    if (cause instanceof Paused) return end({ status: "stopped", stopReason: "paused" });
    if (signal.aborted)
      return end({ status: "stopped", stopReason: cause instanceof Interrupted ? "interrupted" : "user" });
    return end({ status: "failed", stopReason: "error", error: messageOf(error) }, error);
  } finally {
    controls.close();
  }
}

function begin(search: Search, options: OptimizeOptions): void {
  const { seed, strategy, parts, rows, sealed, limits, evaluator, warnings } = options;
  const { mode, basis } = rows;
  const setup = {
    strategy,
    frontier: parts.frontier,
    mode,
    basis,
    sealedRows: sealed.length,
    limits,
    columns: options.columns,
    drafted: emptyIn(seed),
    range: evaluator.range,
    isSpeed: evaluator.isSpeed,
    sparse: parts.race || parts.validationRows !== undefined,
    modelWrittenRows: testedRows(options).filter(isModelWritten).length || undefined,
  };
  search.emit(search.state.setup ? { type: "resumed" } : { type: "started", setup });
  for (const message of warnings) search.emit({ type: "warned", message });
}

interface Searched extends Pick<Evolution, "plan" | "random"> {
  stopReason: StopReason;
}

async function searchWithinBudget(search: Search, options: OptimizeOptions): Promise<Searched> {
  const { proposer, parts, rows, past, newLimits } = options;
  const opens = past?.isOpening ?? true;
  const memory =
    (opens ? undefined : past?.memory) ??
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
      if (warning) search.emit(warning);
    }
    // Writing it again at once would risk the only copy.
    if (opens || newLimits) checkpoint();
    return ended(await evolve(evolution, options.concurrency, checkpoint));
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    search.catchUp();
    return ended("budget");
  }
}

async function conclude(
  search: Search,
  options: OptimizeOptions,
  { stopReason, plan, random }: Searched,
): Promise<void> {
  if (search.state.usage.failedCalls > 0) search.requireAnyScore();
  search.budget.setAside(0);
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
  const [{ rows, parts }, { budget }] = [options, search];
  const tested = testedRows(options).length;
  budget.setAside(0);
  const affordable = budget.callsLeft() + search.state.usage.evaluatorCalls;
  const proposals = Math.max(budget.limits.maxIterations ?? 0, BUDGET_SIZES.medium);
  memory.plannedCalls =
    plannedCalls ?? (Number.isFinite(affordable) ? affordable : callsFor(rows, tested, parts, proposals));
  const plan = planFor(rows, tested, parts, memory.plannedCalls);
  const verdictCalls = 2 * plan.verdictPairs;
  budget.setAside(verdictCalls);
  search.emit({ type: "planned", validationRowIds: plan.validation.map(({ id }) => id), verdictCalls });
  if (plan.warning) search.emit({ type: "warned", message: plan.warning });
  return plan;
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
