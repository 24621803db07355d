import { BudgetSpent } from "../ledger/budget";
import { causeOf } from "../ledger/crashes";
import type { Scoring } from "../ledger/scoring";
import { Problem } from "../problem";
import type { Look } from "../record/comparison";
import type { Candidate, Components, Setup, StopReason } from "../record/events";
import { unitOf, type Row } from "../record/row";
import { advantage, scaleOf, scoreIn } from "../record/scores";
import { untestedVerdict, type VerdictHistory } from "../record/verdict";
import { randomForStep, seededRandom, type Random } from "./random";
import { judge } from "./verdict/judge";
import { sideScores } from "./verdict/sideScores";
import { pairsToSetAside } from "./verdict/size";
import { testFinalist, unitsOf, type Pair } from "./verdict/testFinalist";

export interface CompareOptions {
  setup: Setup & Required<Pick<Setup, "comparison">>;
  /** The other version, and then the prompt as it is now. */
  texts: [Components, Components];
  /** Both would make the same calls, so none is made. */
  areSame: boolean;
  /** The search rows to look at. The must-pass ones come first, so that a limit spares them. */
  rows: readonly Row[];
  mustPass: readonly Row[];
  /** What a verdict runs on. */
  tested: readonly Row[];
  history?: VerdictHistory;
  randomSeed: number;
  warnings: readonly string[];
}

/** Sets two versions against each other: a look on the search rows, and then the verdict if that is asked for. */
export async function compare(scoring: Scoring, options: CompareOptions): Promise<StopReason> {
  const { ledger } = scoring;
  const { setup, tested, history, randomSeed } = options;
  const { limits, basis, comparison } = setup;
  if (ledger.state.setup) {
    ledger.emit({ type: "resumed" });
    ledger.budget.limits = limits;
    ledger.emit({ type: "limited", limits, forTest: true });
  } else ledger.emit({ type: "started", setup });
  for (const message of options.warnings) ledger.warn(message);

  const confirms = comparison.confirms && !options.areSame;
  const plannedPairs = confirms ? pairsToSetAside(basis, tested.length, limits.maxCalls ?? Infinity) : 0;
  if (!ledger.state.isSearchOver) {
    ledger.budget.setAside(2 * plannedPairs);
    await lookAtRows(scoring, options, 2 * plannedPairs);
    ledger.budget.setAside(0);
    ledger.catchUp();
  }
  if (confirms)
    await testFinalist(scoring, {
      rows: tested,
      plannedPairs,
      history,
      random: randomForStep(randomSeed, 0),
    });
  return ledger.record.look?.notRun ? "budget" : "compared";
}

async function lookAtRows(scoring: Scoring, options: CompareOptions, verdictCalls: number): Promise<void> {
  const { ledger } = scoring;
  const { texts, areSame, mustPass } = options;
  const rows = areSame ? [] : options.rows;
  ledger.emit({ type: "planned", validationRowIds: rows.map(({ id }) => id), verdictCalls });
  const other = ledger.addCandidate(0, { components: texts[0], parents: [], origin: "seed" });
  const now = ledger.addCandidate(0, { components: texts[1], parents: [other.id], origin: "user" });
  const pairs = rows.map((row): Pair => ({ row, unit: unitOf(row), outcomes: [] }));
  const run = async (pair: Pair, candidate: Candidate, side: number): Promise<void> => {
    pair.outcomes[side] = (await scoring.score(0, candidate, [pair.row]))[0]?.outcome;
  };
  const falls = ([before, after]: Pair["outcomes"]): boolean =>
    before !== undefined &&
    after !== undefined &&
    advantage(ledger.state, scoreIn(after), scoreIn(before)) < 0;
  const runAll = (some: readonly Pair[]): Promise<unknown> =>
    ledger.all(some.flatMap((pair) => [other, now].map((candidate, side) => run(pair, candidate, side))));

  const required = pairs.filter(({ row }) => mustPass.includes(row));
  // As in a search, one bad answer may be chance. The second run stays out of the scores, which it would flatter.
  const forgiven = new Set<Pair>();
  const retry = async (pair: Pair): Promise<void> => {
    const [again] = await scoring.score(0, now, [pair.row]);
    if (again && !falls([pair.outcomes[0], again.outcome])) forgiven.add(pair);
  };
  try {
    await runAll(required);
    await ledger.all(required.filter(({ outcomes }) => falls(outcomes)).map(retry));
    await runAll(pairs.filter((pair) => !required.includes(pair)));
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
  }
  if (ledger.state.usage.failedCalls > 0) scoring.requireAnyScore();
  const [first, ...rest] = pairs.flatMap(({ outcomes: [theirs] }) => theirs ?? []);
  if (first?.crashed && rest.every(({ crashed }) => crashed))
    throw new Problem(
      "system",
      `With ${options.setup.comparison.names[0]} the program crashed on every row, so there is nothing to compare with. ${causeOf(first)}`,
    );

  for (const { id } of [other, now]) ledger.emit({ type: "admitted", candidateId: id });
  if (!areSame) ledger.emit({ type: "led", candidateId: now.id });
  const broken = required.filter((pair) => falls(pair.outcomes) && !forgiven.has(pair));
  // The same results must give the same answer, or asking again would be a way past a gate.
  const look = lookOf(scoring, pairs, seededRandom(0));
  ledger.emit({
    type: "looked",
    look: {
      ...look,
      ...(areSame && { status: "no-change" }),
      brokenMustPass: broken.map(({ row }) => row.id),
    },
  });
}

/** The verdict's own test, with its rules for groups and failures. */
function lookOf(
  { ledger: { state }, evaluator: { metric } }: Scoring,
  pairs: readonly Pair[],
  random: Random,
): Omit<Look, "brokenMustPass"> {
  const whole = pairs.filter(({ outcomes: [one, other] }) => one && other);
  const units = unitsOf(state, whole);
  const { status, gain, interval, confidence, rows, fixed, broken, leftOut, obstacle } =
    units.length > 0
      ? judge(units, { basis: "inputs", attempt: 1, searchGain: 0, metric }, random, scaleOf(state).span)
      : untestedVerdict("inputs", 0);
  return {
    status: status === "confirmed" ? "better" : status === "worse" ? "worse" : "unclear",
    scores: sideScores(units, metric) ?? null,
    ...{ gain, interval, confidence, rows, fixed, broken, leftOut },
    ...(units.length < whole.length && { grouped: true }),
    ...(obstacle === "failures" && { obstacle }),
    notRun: pairs.length - whole.length,
  };
}
