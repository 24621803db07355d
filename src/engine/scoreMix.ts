import { BudgetSpent } from "../ledger/budget";
import type { Scoring } from "../ledger/scoring";
import type { Components } from "../record/events";
import type { SearchRows } from "./plan";

/** A mix is scored for a quick look, and not for a claim. */
const MOST_ROWS = 64;

/** Runs a mix of accepted hunks beside the seed, on search rows. No sealed row is spent on it, so it gets no verdict. */
export async function scoreMix(
  scoring: Scoring,
  seed: Components,
  mix: Components,
  { validation }: SearchRows,
): Promise<void> {
  const { ledger } = scoring;
  const rows = validation.slice(0, Math.min(MOST_ROWS, Math.floor(ledger.budget.callsLeft() / 2)));
  ledger.emit({ type: "planned", validationRowIds: rows.map(({ id }) => id) });
  const first = ledger.addCandidate(0, { components: seed, parents: [], origin: "seed" });
  const sides = [first, ledger.addCandidate(0, { components: mix, parents: [first.id], origin: "mix" })];
  try {
    await ledger.all(rows.flatMap((row) => sides.map((side) => scoring.score(0, side, [row]))));
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
  }
  scoring.requireAnyScore();
  for (const { id } of sides) ledger.emit({ type: "admitted", candidateId: id });
}
