import { BUDGET_SIZES } from "../ledger/budget";
import { clamp } from "../record/arithmetic";
import type { Basis, Setup } from "../record/events";
import type { Row } from "../record/row";
import type { Parts } from "./parts";
import { pairsToSetAside } from "./verdict/size";

/** A task's rows by their use. The search is handed none of the sealed ones. */
export interface SearchRows {
  mode: Setup["mode"];
  basis: Basis;
  /** What the reflection model may be shown. */
  training: readonly Row[];
  /** What candidates are compared on. */
  validation: readonly Row[];
  mustPass: readonly Row[];
}

/** How a budget is shared out. */
export interface Plan {
  validation: readonly Row[];
  minibatchSize: number;
  /** The most rows on which a child meets the leader. */
  raceRows: number;
  /** The rows on which the seed is run again, for the noise. A row that is here twice is run twice more. */
  noiseRows: readonly Row[];
  verdictPairs: number;
  /** Says how little the budget buys, if it is small. */
  warning?: string;
}

/** The fewest kept proposals that a budget must pay for, for the run to be a search at all. */
const LEAST_PROPOSALS = 2;
export const SHORTEST_RACE = 12;
export const LONGEST_RACE = 32;
const MOST_NOISE_ROWS = 12;
/** A single row is run this many times more, at most. */
const MOST_NOISE_REPEATS = 3;
/** About this share of proposals passes the gate when its rows are drawn at random. */
const GATE_PASS_RATE = 1 / 3;

/** @param tested how many rows the verdict can use */
export function planFor(rows: SearchRows, tested: number, parts: Parts, calls: number): Plan {
  const verdictPairs = pairsToSetAside(rows.basis, tested, calls);
  const noiseRows = noiseRowsOf(rows.validation, calls);
  const wanted = { ...sizesOf(rows, parts, calls), validation: rows.validation, noiseRows, verdictPairs };
  const searchCalls = calls - 2 * verdictPairs - noiseRows.length;
  const needed = wanted.raceRows + LEAST_PROPOSALS * callsToKeep(wanted);
  if (searchCalls >= needed) return wanted;

  const minibatchSize = Math.max(1, Math.floor((wanted.minibatchSize * searchCalls) / needed));
  const forRaces = searchCalls - 2 * minibatchSize * LEAST_PROPOSALS;
  const raceRows = clamp(Math.floor(forRaces / (1 + LEAST_PROPOSALS)), 1, wanted.raceRows);
  // Comparing all candidates on the same few rows is cheapest, as the leader need not run again.
  const validation = rows.validation.slice(0, raceRows);
  const plan = {
    minibatchSize,
    raceRows,
    validation,
    verdictPairs,
    noiseRows: noiseRowsOf(validation, calls),
  };
  const proposals = Math.max(0, Math.floor((searchCalls - raceRows) / callsToKeep(plan)));
  const onRows =
    rows.validation.length > 1 ? `, compared on ${raceRows} of the ${rows.validation.length} rows` : "";
  const ample = callsFor(rows, tested, parts, BUDGET_SIZES.medium);
  return {
    ...plan,
    warning: `A budget of ${calls} evaluator calls buys little: about ${proposals} proposals${onRows}. ${ample} calls would be enough for about ${BUDGET_SIZES.medium}.`,
  };
}

/** The evaluator calls that pay for about this many proposals, the seed's own runs and the verdict. */
export function callsFor(rows: SearchRows, tested: number, parts: Parts, proposals: number): number {
  const { minibatchSize, raceRows } = sizesOf(rows, parts, 0);
  // In a race the leader runs too, on the rows that are new to it.
  const raceCalls = raceRows < rows.validation.length ? 1.75 * raceRows : raceRows;
  const each = 2 * minibatchSize + (raceCalls + rows.mustPass.length) * (parts.failures ? 1 : GATE_PASS_RATE);
  const search = Math.ceil(raceRows + proposals * each);
  const withNoise = search + noiseRowsOf(rows.validation, search).length;
  return withNoise + 2 * pairsToSetAside(rows.basis, tested, (4 / 3) * withNoise);
}

/** Whether the budget is large enough to take more than the least care over each child. */
export function isAmple({ raceRows }: Pick<Plan, "raceRows">): boolean {
  return raceRows > 1.5 * SHORTEST_RACE;
}

/** The least that sees one proposal through: the parent and the child on the minibatch, and then the race. */
export function callsToKeep({ minibatchSize, raceRows }: Pick<Plan, "minibatchSize" | "raceRows">): number {
  return 2 * minibatchSize + raceRows;
}

function sizesOf(rows: SearchRows, parts: Parts, calls: number): Pick<Plan, "minibatchSize" | "raceRows"> {
  const all = rows.validation.length;
  // A few rows that are themselves the goal are all run. Otherwise a larger budget buys more care.
  const runsAll = !parts.race || (rows.mode !== "generalize" && all <= LONGEST_RACE);
  const usual = runsAll ? all : clamp(Math.round(calls / 100), SHORTEST_RACE, LONGEST_RACE);
  return {
    minibatchSize: Math.min(parts.minibatchSize, rows.training.length),
    raceRows: Math.min(parts.validationRows ?? usual, all),
  };
}

/** Both runs of these rows together take a tenth of the budget at most. */
function noiseRowsOf(validation: readonly Row[], calls: number): Row[] {
  const [only, second] = validation;
  if (only && !second)
    return Array.from({ length: clamp(Math.floor(calls / 10) - 1, 0, MOST_NOISE_REPEATS) }, () => only);
  return validation.slice(0, Math.min(MOST_NOISE_ROWS, Math.floor(calls / 20)));
}
