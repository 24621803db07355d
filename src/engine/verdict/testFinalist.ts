import { BudgetSpent } from "../../ledger/budget";
import type { Scoring } from "../../ledger/scoring";
import { NoCredit, Outage } from "../../problem";
import type { Candidate, Outcome, StopReason, Verdict } from "../../record/events";
import { marginOf } from "../../record/margin";
import { inTurns, unitOf, type Row } from "../../record/row";
import { leaderOf, scaleOf, scoreIn } from "../../record/scores";
import type { RunState } from "../../record/state";
import { savingOf } from "../../record/uses";
import {
  BASELINE_ID,
  isOpenForBudget,
  type VerdictHistory,
  scoreOfFailure,
  searchGainOf,
  untestedVerdict,
} from "../../record/verdict";
import { shuffled, type Random } from "../random";
import { withCrashScored } from "./crashes";
import { judge, MOST_LEFT_OUT, type Unit } from "./judge";
import { sideScores } from "./sideScores";
import { MOST_PAIRS, pairsToRun } from "./size";

export interface TestOptions {
  rows: readonly Row[];
  plannedPairs: number;
  random: Random;
  history?: VerdictHistory;
  stopReason?: StopReason;
}

const SIDES = ["baseline", "finalist"] as const;

export interface Pair {
  row: Row;
  unit: string;
  /** The seed's and then the finalist's. One that is missing was lost, or never started. */
  outcomes: (Outcome | undefined)[];
}

/** Runs the leader and the seed afresh, once, on rows and repeats that are fixed beforehand. */
export async function testFinalist(
  scoring: Scoring,
  { rows, plannedPairs, random, history, stopReason }: TestOptions,
): Promise<void> {
  const { ledger } = scoring;
  const { state, budget } = ledger;
  const [seed, leader] = [state.candidates[0], leaderOf(state)];
  // In a move, even the seed's own text has something to show: that it does as well on the new model.
  const baseline = seed && state.setup?.move ? { ...seed, id: BASELINE_ID } : seed;
  if (!seed || !baseline || !leader || leader === baseline) return;
  const [margin, { metric }] = [marginOf(state), scoring.evaluator];
  const [basis, searchGain] = [state.setup?.basis ?? "inputs", searchGainOf(state)];
  const give = (verdict: Verdict): void =>
    ledger.emit({ type: "judged", verdict: history ? { ...verdict, uses: history.uses() } : verdict });

  // A test that was interrupted goes on as the same try, with the rows that were fixed for it.
  const begun = state.testStart;
  const earlier = begun ? undefined : history?.earlier(seed.components, leader.components);
  const count = begun?.pairs ?? pairsToRun(basis, rows.length, plannedPairs, budget.sureCalls(), state.noise);
  if (earlier && !(isOpenForBudget(earlier) && count > earlier.rows + earlier.leftOut)) {
    give({ ...earlier, searchGain, repeated: true });
    return;
  }
  if (count === 0) {
    give({ ...untestedVerdict(basis, searchGain), obstacle: "budget" });
    return;
  }

  const attempt = begun?.attempt ?? history?.begin(leader.components) ?? 1;
  const order = rowsToTest(inTurns(shuffled(rows, random), unitOf), count, ledger.record);
  const pairs = Array.from({ length: count / order.length }, (_, pass) =>
    order.map((row): Pair => ({
      row,
      unit: basis === "sealed" ? unitOf(row) : `${row.id} ${pass}`,
      outcomes: [],
    })),
  ).flat();
  ledger.emit({ type: "testStarted", pairs: count, attempt, stopReason });
  try {
    await runPairs(scoring, [baseline, leader], pairs, random);
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    give({ ...untestedVerdict(basis, searchGain), obstacle: "budget" });
    return;
  }
  const units = unitsOf(ledger.state, pairs);
  // A bound rests on the widest difference possible, so on an open scale it takes in the test's own scores.
  const seen = (margin ?? metric) === undefined ? [] : units.flat();
  const span = Math.max(scaleOf(ledger.state).span, ...seen.map((one) => Math.abs(one.finalist - one.seed)));
  const verdict = judge(units, { basis, attempt, searchGain, margin, metric }, random, span);
  verdict.scores = sideScores(units, metric);
  if (margin !== undefined) verdict.saving = savingOf(ledger.state, baseline, leader);
  if (basis === "sealed" && new Set(order.map(unitOf)).size < order.length) verdict.grouped = true;
  const untested = Math.min(new Set(rows.map(unitOf)).size, MOST_PAIRS) - order.length;
  if (basis === "sealed" && untested > 0) verdict.untestedRows = untested;
  if (!verdict.obstacle) history?.record(seed.components, leader.components, verdict);
  give(verdict);
}

/** The first rows, which cover as many units as they can. None that this test has already paid for is left out. */
function rowsToTest(rows: readonly Row[], count: number, { tests = [] }: RunState): Row[] {
  const paid = new Set(tests.map(({ rowId }) => rowId));
  let room = count - paid.size;
  return rows.filter(({ id }) => paid.has(id) || room-- > 0);
}

async function runPairs(
  scoring: Scoring,
  sides: readonly Candidate[],
  pairs: readonly Pair[],
  random: Random,
): Promise<void> {
  const { ledger } = scoring;
  const down = new Set<Pair>();
  let lastLoss: Outage | undefined;
  // Past this many outages nothing can be confirmed, and each one takes long to give up on.
  const mayStart = (): boolean => down.size <= MOST_LEFT_OUT * pairs.length;
  const run = async (pair: Pair, [side, candidate]: [number, Candidate], isRetry: boolean): Promise<void> => {
    pair.outcomes[side] = await scoring
      .test(candidate, pair.row, mayStart, SIDES[side])
      .catch((error: unknown) => {
        // The failure stands. Leaving it out would flatter a side that crashes whenever the budget is tight.
        if (isRetry && error instanceof BudgetSpent) return pair.outcomes[side];
        if (!(error instanceof Outage) || error instanceof NoCredit || ledger.signal.aborted) throw error;
        if (down.size === 0)
          ledger.emit({ type: "warned", message: `A call of the verdict was lost. ${error.message}` });
        down.add(pair);
        lastLoss = error;
        return undefined;
      });
  };
  // A coin decides which side goes first in each pair. The test flips the same coins, so no outage or drift makes a win.
  const calls = pairs.flatMap((pair) =>
    shuffled([...sides.entries()], random).map((side) => ({ pair, side })),
  );
  await ledger.all(calls.map(({ pair, side }) => run(pair, side, false)));
  const failed = calls.filter(({ pair, side }) => {
    const outcome = pair.outcomes[side[0]];
    return !outcome || (outcome.status === "failed" && !outcome.isLasting);
  });
  await ledger.all(failed.map(({ pair, side }) => run(pair, side, true)));
  if (!lastLoss) return;
  if (!mayStart()) throw lastLoss;

  // A side that twice got no answer has failed its row.
  const outcome: Outcome = { status: "failed", error: lastLoss.message, diagnostics: {} };
  for (const { pair, side } of failed) {
    if (pair.outcomes[side[0]]) continue;
    pair.outcomes[side[0]] = outcome;
    ledger.emit({ type: "tested", candidateId: side[1].id, row: pair.row, outcome });
  }
}

/** A failure that recurs on one side takes the run's lowest score. What fails on both is left out. */
export function unitsOf(state: RunState, pairs: readonly Pair[]): Unit[] {
  const lowest = scoreOfFailure(state);
  const units = new Map<string, Unit>();
  for (const { unit, outcomes } of pairs) {
    const [seed, finalist] = outcomes.map((outcome) => withCrashScored(state, outcome));
    const scores = seed && finalist ? [scoreIn(seed), scoreIn(finalist)] : [];
    // A call that got no answer has no tally, and the other side's tells of the same row.
    const ofRow = (seed ?? finalist)?.tally ?? finalist?.tally;
    const tallies = outcomes.map((outcome) => outcome?.tally ?? { ...ofRow, given: undefined });
    const usable = scores.some((score) => score !== undefined)
      ? [{ seed: scores[0] ?? lowest, finalist: scores[1] ?? lowest, tallies }]
      : [];
    units.set(unit, [...(units.get(unit) ?? []), ...usable]);
  }
  return [...units.values()];
}
