import { BUDGET_SIZES, BudgetSpent } from "../ledger/budget";
import type { CallContext } from "../ledger/calls";
import { controlsOf, type Controls } from "../ledger/controls";
import type { RunResult } from "../ledger/endings";
import type { Ledger } from "../ledger/ledger";
import { emptyIn } from "../record/components";
import type { Components, Limits, Setup, StopReason } from "../record/events";
import { isTestOpen } from "../record/lostCalls";
import { isModelWritten, unitOf, type Row } from "../record/row";
import type { VerdictHistory } from "../record/verdict";
import { better } from "./goals/better";
import { shorter } from "./goals/shorter";
import { callsFor, planFor, type Plan } from "./plan";
import { randomForStep } from "./random";
import { scoreMix } from "./scoreMix";
import { nameUnsent } from "./search/components";
import { firstExamples } from "./search/examples";
import { tryFreeCandidate } from "./search/iteration";
import { evolve } from "./search/loop";
import { tryOldTexts } from "./search/oldTexts";
import { openWith } from "./search/opening";
import { probeEvaluator, type Probe } from "./search/probe";
import { Search, type SearchOptions } from "./search/search";
import type { StrategyName } from "./settings";
import { powerWarning } from "./verdict/power";
import { pairsToRun } from "./verdict/size";
import { testFinalist } from "./verdict/testFinalist";

export interface OptimizeOptions extends SearchOptions {
  /** A component with no text is drafted from the objective. */
  seed: Components;
  strategy: StrategyName;
  columns?: Setup["columns"];
  /** What the run is after. By default a higher score. */
  aim?: Pick<Setup, "goal" | "margin" | "move" | "searchModel">;
  sealed: readonly Row[];
  history?: VerdictHistory;
  probe?: Probe;
  /** If given, it is scored beside the seed, and there is no search. */
  mix?: Components;
  warnings: readonly string[];
  /** Runs before a search spends, and throws if it could not go on. */
  preflight?: () => Promise<void>;
  /** Makes a call as the verdict would, where that runs on another model than the search. Resolves to its cost. */
  tryTest?: (finalist: Components, context: CallContext) => Promise<number>;
  /** Limits that replace those of a resumed run, whose search then goes on even if it had ended. */
  newLimits?: Limits;
}

const GOALS = { better, shorter };

/** Starts one optimization. However it ends, the best so far is kept. */
export function optimize(
  ledger: Ledger,
  options: OptimizeOptions,
): { controls: Controls; result: Promise<RunResult> } {
  const { seed, rows, newLimits } = options;
  const [search, controls] = [
    new Search(ledger, options, GOALS[options.aim?.goal ?? "better"]),
    controlsOf(ledger),
  ];
  const work = async (): Promise<StopReason> => {
    begin(ledger, options);
    if (options.mix) {
      await scoreMix(search.scoring, seed, options.mix, rows);
      return "scored";
    }
    const { testStart, verdict } = ledger.state;
    if (newLimits && testStart && !verdict) {
      // A test that was begun is paid for in part, and counts as a try, so it is finished first.
      ledger.budget.limits = newLimits;
      ledger.emit({ type: "limited", limits: newLimits, forTest: true });
      await conclude(search, options, testStart.stopReason ?? "budget");
      ledger.catchUp();
      if (isTestOpen(ledger.state)) return "budget";
    }
    if (newLimits) controls.steer({ type: "limited", limits: newLimits });
    const stopReason = ledger.state.isSearchOver
      ? (ledger.state.testStart?.stopReason ?? "budget")
      : await searchWithinBudget(search, options);
    controls.close();
    await tryOldTexts(search);
    await conclude(search, options, stopReason);
    return stopReason;
  };
  return { controls, result: ledger.run(() => work().finally(() => controls.close())) };
}

/** What the verdict runs on. */
export function testedRows({ rows, sealed }: Pick<OptimizeOptions, "rows" | "sealed">): readonly Row[] {
  return rows.basis === "sealed" ? sealed : rows.validation;
}

function begin(ledger: Ledger, options: OptimizeOptions): void {
  const { seed, strategy, parts, rows, sealed, evaluator, warnings } = options;
  const setup = {
    strategy,
    frontier: parts.frontier,
    mode: rows.mode,
    basis: rows.basis,
    sealedRows: sealed.length,
    limits: ledger.budget.limits,
    columns: options.columns,
    drafted: emptyIn(seed),
    range: evaluator.range,
    isSpeed: evaluator.isSpeed,
    metric: evaluator.metric,
    ...options.aim,
    modelWrittenRows: testedRows(options).filter(isModelWritten).length || undefined,
  };
  ledger.emit(ledger.state.setup ? { type: "resumed" } : { type: "started", setup });
  for (const message of warnings) ledger.warn(message);
}

async function searchWithinBudget(search: Search, options: OptimizeOptions): Promise<StopReason> {
  const { ledger, state } = search;
  const isOpen = state.candidates.length > 0;
  // A plan holds for as long as its budget and its rows do.
  const holds = isOpen && !state.isPlanOld && search.common.length === state.validationRowIds.length;
  // A fault of the verdict's model must show before the search is paid for, and so must its price.
  if (!isOpen || ledger.budget.limitsCost) await priceTest(ledger, options, options.seed);
  const plan = holds ? undefined : adoptPlan(search, options);
  ledger.budget.setAside(search.state.verdictCalls ?? 0);
  try {
    if (options.preflight) await options.preflight();
    await research(ledger, options);
    if (plan && !isOpen) await open(search, options, plan);
    return await evolve(search);
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    ledger.catchUp();
    return "budget";
  }
}

async function open(search: Search, options: OptimizeOptions, plan: Plan): Promise<void> {
  // The first call shows what calls cost, and both runs of a repeated row measure the noise.
  const withFreshRows = (adopted: Plan): Plan => {
    search.scoring.freshRows = new Set([...adopted.common.slice(0, 1), ...adopted.noiseRows]);
    return adopted;
  };
  const sample = await openWith(search, options.seed, withFreshRows(plan), () =>
    withFreshRows(adoptPlan(search, options)),
  );
  search.scoring.freshRows = new Set();
  nameUnsent(search);
  if (options.probe) await probeEvaluator(search, options.probe, sample);
  const pairs = settleVerdictPairs(search, options);
  const [attempt, units] = [(options.history?.count ?? 0) + 1, new Set(options.sealed.map(unitOf)).size];
  const warning = powerWarning(search.state, sample, pairs, attempt, units);
  if (warning) search.ledger.emit(warning);
  // Examples go first, so that reflection spends its turn on what they can't teach.
  await tryFreeCandidate(search, 0, firstExamples);
}

/** Once the noise is known, the search gets back the calls for any repeats that the verdict won't need. */
function settleVerdictPairs({ ledger, state }: Search, options: OptimizeOptions): number {
  const { validationRowIds, verdictCalls = 0, noise } = state;
  const pairs = pairsToRun(
    options.rows.basis,
    testedRows(options).length,
    verdictCalls / 2,
    verdictCalls,
    noise,
  );
  if (2 * pairs < verdictCalls) {
    ledger.budget.setAside(2 * pairs);
    ledger.emit({ type: "planned", validationRowIds: [...validationRowIds], verdictCalls: 2 * pairs });
  }
  return pairs;
}

async function conclude(search: Search, options: OptimizeOptions, stopReason: StopReason): Promise<void> {
  const { ledger, scoring, state } = search;
  if (state.usage.failedCalls > 0) scoring.requireAnyScore();
  ledger.budget.setAside(0);
  if (state.verdict) return;
  const { leaderId, testStart } = state;
  if (leaderId && !testStart && ledger.budget.limitsCost)
    await priceTest(ledger, options, search.leader.components);
  await testFinalist(scoring, {
    rows: testedRows(options),
    plannedPairs: (state.verdictCalls ?? 0) / 2,
    random: randomForStep(options.randomSeed, 0),
    history: options.history,
    stopReason,
  });
  const excess = ledger.record.usage.evaluatorCalls - (ledger.budget.limits.maxCalls ?? Infinity);
  if (excess > 0 && ledger.record.lost?.callsInTest)
    ledger.warn(
      `The limit of calls was passed by ${excess}: the verdict made again those that were cut off.`,
    );
}

function adoptPlan({ ledger, state }: Search, options: OptimizeOptions): Plan {
  const [{ rows, parts }, { budget }] = [options, ledger];
  const tested = testedRows(options).length;
  budget.setAside(0);
  const affordable = budget.callsLeft() + state.usage.evaluatorCalls;
  const proposals = Math.max(budget.limits.maxIterations ?? 0, BUDGET_SIZES.medium);
  const calls = Number.isFinite(affordable) ? affordable : callsFor(rows, tested, parts, proposals);
  // No candidate is compared on a row that one was written from, unless there is no other.
  const shown = new Set(state.iterations.flatMap(({ rowIds }) => rowIds));
  const unseen = rows.mode === "generalize" ? rows.validation.filter(({ id }) => !shown.has(id)) : [];
  const plan = planFor(unseen.length > 0 ? { ...rows, validation: unseen } : rows, tested, parts, calls);
  const verdictCalls = 2 * Math.min(plan.verdictPairs, budget.affordablePairs);
  budget.setAside(verdictCalls);
  ledger.emit({ type: "planned", validationRowIds: plan.common.map(({ id }) => id), verdictCalls });
  if (plan.warning) ledger.warn(plan.warning);
  return plan;
}

async function priceTest(ledger: Ledger, { tryTest }: OptimizeOptions, finalist: Components): Promise<void> {
  try {
    if (tryTest) ledger.budget.testSurcharge = await tryTest(finalist, ledger.contextFor(0));
  } catch (error) {
    // The verdict then finds that it can't be paid for, and says so.
    if (!(error instanceof BudgetSpent)) throw error;
  }
}

async function research(ledger: Ledger, { proposer, seed }: OptimizeOptions): Promise<void> {
  const known = ledger.state.findings;
  try {
    const findings = await proposer.research?.(seed, known, ledger.contextFor(0));
    if (findings && !known) ledger.emit({ type: "researched", findings });
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    ledger.warn("The cost limit is too low for web research, so there was none.");
  }
}
