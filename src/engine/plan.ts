import { BUDGET_SIZES } from "../ledger/budget";
import { clamp } from "../record/arithmetic";
import type { Basis, Setup } from "../record/events";
import type { Row } from "../record/row";
import type { Parts } from "./settings";
import { pairsToSetAside, USUAL_TEST } from "./verdict/size";

/** A task's rows by their use. The search is handed none of the sealed ones. */
export interface SearchRows {
  mode: Setup["mode"];
  basis: Basis;
  /** What a candidate may be written from. */
  training: readonly Row[];
  /** What candidates may be compared on. In the `generalize` mode, none of these is a training row. */
  validation: readonly Row[];
  mustPass: readonly Row[];
}

/** How a budget is shared out. */
export interface Plan {
  /** The validation rows on which every candidate is compared. */
  common: readonly Row[];
  /** The rows on which the seed is run again, for the noise. A row that is here twice is run twice more. */
  noiseRows: readonly Row[];
  verdictPairs: number;
  /** Says how little the budget buys, if it is small. */
  warning?: string;
}

/** Two real prompts disagree on about a fifth of the rows, so this many tell them apart to about 7 points. */
const USUAL_COMMON_ROWS = 40;
/** A small budget compares on fewer rows, so as to pay for these. */
const LEAST_PROPOSALS = 3;
/** A few passes and fails may agree by chance, so it takes this many repeats to believe that there is no noise. */
const STEADY_REPEATS = 8;
/** A single row is run this many times more, at most. */
const MOST_NOISE_REPEATS = 3;

/** @param tested how many rows the verdict can use */
export function planFor(rows: SearchRows, tested: number, parts: Parts, calls: number): Plan {
  const verdictPairs = pairsToSetAside(rows.basis, tested, calls, parts.testSize);
  const searchCalls = calls - 2 * verdictPairs - noiseRowsOf(rows.validation, calls).length;
  // The seed, and the seed with examples.
  const opening = 1 + Number(parts.examples && rows.mode === "generalize");
  const candidates = opening + LEAST_PROPOSALS;
  const toLearn = Math.min(searchCalls / candidates, 2 * callsToLearn(rows, parts));
  const [wanted, affordable] = [
    wantedRows(rows, parts, searchCalls),
    Math.floor((searchCalls - toLearn) / candidates),
  ];
  const common = rows.validation.slice(0, clamp(affordable, 1, wanted));
  const plan = { common, verdictPairs, noiseRows: noiseRowsOf(common, calls) };
  if (2 * affordable >= wanted) return plan;

  const proposals = Math.max(0, Math.floor((searchCalls - toLearn) / common.length) - opening);
  const onRows =
    rows.validation.length > 1 ? `, compared on ${common.length} of the ${rows.validation.length} rows` : "";
  const ample = callsFor(rows, tested, parts, BUDGET_SIZES.medium);
  return {
    ...plan,
    warning: `A budget of ${calls} evaluator calls buys little: about ${proposals} proposals${onRows}. ${ample} calls would be enough for about ${BUDGET_SIZES.medium}.`,
  };
}

/** The evaluator calls that pay for about this many proposals, the seed's own runs and the verdict. */
export function callsFor(rows: SearchRows, tested: number, parts: Parts, proposals: number): number {
  const common = wantedRows(rows, parts, 0);
  const { least, most } = callsPerProposal(rows, parts, common);
  const search = Math.ceil(common + (proposals * (least + most)) / 2);
  const withNoise = search + noiseRowsOf(rows.validation, search).length;
  const { testSize = USUAL_TEST } = parts;
  const withTest = (1 / (1 - testSize.mostShare)) * withNoise;
  return withNoise + 2 * pairsToSetAside(rows.basis, tested, withTest, testSize);
}

/** What one proposal takes if it loses at once, and at most. `enough` sees one through, where calls are short. */
export function callsPerProposal(
  rows: SearchRows,
  parts: Parts,
  common: number,
): { least: number; enough: number; most: number } {
  const gate = parts.race ? 0 : Math.min(parts.minibatchSize, rows.training.length);
  const [toLearn, toScore] = [callsToLearn(rows, parts), gate + common + rows.mustPass.length];
  // Where there are no other rows to try, both sides of a close contest run again.
  const reruns = parts.race && rows.mode !== "generalize" ? 2 * common : 0;
  return {
    least: parts.race ? legOf(common) : 2 * gate,
    // A search for failures makes do with what is left over, and a minibatch can't.
    enough: (parts.failures ? Math.min(1, toLearn) : toLearn) + toScore,
    most: toLearn + toScore + reruns,
  };
}

/** A race is looked at after each quarter of its rows, and never on fewer than four. */
export function legOf(common: number): number {
  return Math.min(common, Math.max(4, Math.ceil(common / 4)));
}

/** What it takes to have results to show. Where the parent is compared on the same rows, it has them already. */
function callsToLearn({ mode, training }: SearchRows, { failures, minibatchSize }: Parts): number {
  return failures && mode !== "generalize" ? 0 : Math.min(minibatchSize, training.length);
}

/** Once the budget pays for as many proposals as the largest named one, more of it buys more rows. */
function wantedRows({ validation }: SearchRows, parts: Parts, searchCalls: number): number {
  const usual = parts.race ? Math.max(USUAL_COMMON_ROWS, searchCalls / BUDGET_SIZES.heavy) : Infinity;
  return Math.floor(Math.min(parts.validationRows ?? usual, validation.length));
}

/** Both runs of these rows together take a tenth of the budget at most. */
function noiseRowsOf(common: readonly Row[], calls: number): Row[] {
  const [only, second] = common;
  if (only && !second)
    return Array.from({ length: clamp(Math.floor(calls / 10) - 1, 0, MOST_NOISE_REPEATS) }, () => only);
  return common.slice(0, Math.min(STEADY_REPEATS, Math.floor(calls / 20)));
}
