import { clamp } from "../../record/arithmetic";
import type { Basis } from "../../record/events";

// A pair is one fresh run of the seed and one of the finalist, on the same row.

export interface TestSize {
  /** The verdict takes the smaller share of the budget, or up to the larger to reach `AMPLE_PAIRS`. */
  usualShare: number;
  mostShare: number;
  /** The pairs to set aside where no rows are sealed. */
  reruns: number;
}

export const USUAL_TEST: TestSize = { usualShare: 0.1, mostShare: 0.25, reruns: 8 };
/** Ruling out a small loss, or one on a rare label, takes far more rows than showing a clear gain. */
export const LARGE_TEST: TestSize = { usualShare: 1 / 3, mostShare: 1 / 3, reruns: 64 };

const AMPLE_PAIRS = 32;
export const MOST_PAIRS = 200;
const MOST_SEALED_REPEATS = 3;
/** With no sealed rows: the most pairs to run where the search left calls over. */
const RERUNS = { most: 12, mostPasses: 5 };

export function pairsToSetAside(basis: Basis, rows: number, calls: number, size = USUAL_TEST): number {
  const ample = Math.max((size.usualShare * calls) / 2, Math.min((size.mostShare * calls) / 2, AMPLE_PAIRS));
  const repeats =
    basis === "sealed"
      ? clamp(Math.floor(AMPLE_PAIRS / rows), 1, MOST_SEALED_REPEATS)
      : Math.ceil(size.reruns / rows);
  return wholePasses(rows, Math.min(Math.floor(ample), rows * repeats, MOST_PAIRS));
}

/** The least budget whose verdict tests each of these sealed rows, or an ample number of them. */
export function callsToTest(rows: number): number {
  return Math.ceil((2 * Math.min(rows, AMPLE_PAIRS)) / USUAL_TEST.mostShare);
}

/** How many pairs to run with the calls that are really left. Repeats tell nothing new of a sealed row with no noise. */
export function pairsToRun(
  basis: Basis,
  rows: number,
  planned: number,
  calls: number,
  noise: number | undefined,
): number {
  const onReruns = rows === 1 ? RERUNS.most : Math.min(rows * RERUNS.mostPasses, AMPLE_PAIRS);
  const wanted = basis === "inputs" ? onReruns : rows;
  const most = basis !== "inputs" && noise === 0 && rows > 1 ? rows : Infinity;
  return wholePasses(rows, Math.min(Math.max(planned, wanted), most, MOST_PAIRS, Math.floor(calls / 2)));
}

/** Every row gets the same number of repeats. */
function wholePasses(rows: number, pairs: number): number {
  return pairs < rows ? pairs : pairs - (pairs % rows);
}
