import { BudgetSpent } from "../ledger/budget";
import type { Components } from "../record/events";
import { LONGEST_RACE, type SearchRows } from "./plan";
import type { Search } from "./search";

/** Runs a mix of accepted hunks beside the seed, on search rows. No sealed row is spent on it, so it gets no verdict. */
export async function scoreMix(
  search: Search,
  seed: Components,
  mix: Components,
  { validation }: SearchRows,
): Promise<void> {
  const rows = validation.slice(
    0,
    Math.min(2 * LONGEST_RACE, Math.floor(search.ledger.budget.callsLeft() / 2)),
  );
  search.ledger.emit({ type: "planned", validationRowIds: rows.map(({ id }) => id) });
  const first = search.ledger.addCandidate(0, { components: seed, parents: [], origin: "seed" });
  const sides = [
    first,
    search.ledger.addCandidate(0, { components: mix, parents: [first.id], origin: "mix" }),
  ];
  try {
    await search.ledger.all(rows.flatMap((row) => sides.map((side) => search.score(0, side, [row]))));
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
  }
  search.requireAnyScore();
  for (const { id } of sides) search.ledger.emit({ type: "admitted", candidateId: id });
}
