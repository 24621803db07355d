import { callsPerProposal, planFor, type SearchRows } from "./plan";
import type { Parts } from "./settings";

/** On fewer, the seed may well seem perfect, and then nothing is tried. */
const FEWEST_ROWS = 4;

/** The fewest evaluator calls, from `from` up, that see one proposal through beside the seed's runs and the verdict. */
export function leastCalls(rows: SearchRows, tested: number, parts: Parts, from = 1): number {
  for (let calls = from; ; calls++) {
    const { common, noiseRows, verdictPairs } = planFor(rows, tested, parts, calls);
    const compared = Math.max(
      common.length,
      Math.min(rows.validation.length, parts.validationRows ?? Infinity, FEWEST_ROWS),
    );
    const opening = compared + rows.mustPass.length + noiseRows.length;
    if (calls - opening - 2 * verdictPairs >= callsPerProposal(rows, parts, compared).enough) return calls;
  }
}
