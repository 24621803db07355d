import type { Trace } from "../../ledger/calls";
import { ties } from "../../record/arithmetic";
import type { EventOf } from "../../record/events";
import { marginOf } from "../../record/margin";
import { scaleOf, scoreIn } from "../../record/scores";
import type { RunState } from "../../record/state";
import { levelOf } from "../../record/verdict";
import { leastTies } from "./bounded";
import { leastWins } from "./signFlip";

/** Says early that even a perfect candidate would more likely than not stay unconfirmed. */
export function powerWarning(
  state: RunState,
  sample: readonly Trace[],
  pairs: number,
  attempt: number,
  sealedUnits = state.setup?.sealedRows ?? 0,
): EventOf<"underpowered"> | undefined {
  const { basis, sealedRows = 0, range } = state.setup ?? {};
  const [level, margin, { span }] = [levelOf(attempt), marginOf(state), scaleOf(state)];
  const needed = margin === undefined ? leastWins(level) : leastTies(margin, span, level);
  const budgetWouldHelp =
    basis === "inputs" || (basis === "sealed" && pairs < sealedUnits && sealedUnits >= needed);
  const lacks = budgetWouldHelp ? "budget" : "rows";
  const warning = (cause: string): EventOf<"underpowered"> => ({
    type: "underpowered",
    lacks,
    message: `${cause} ${lacks === "rows" ? "Add new examples." : "Raise the budget."}`,
  });
  if (basis === "too-few")
    return warning(
      "No example is kept aside, so no result can be confirmed. That takes 20 examples, some of them never searched.",
    );

  const units = basis === "sealed" ? Math.min(pairs, sealedUnits) : pairs;
  const noun =
    basis === "sealed"
      ? sealedUnits < sealedRows
        ? "groups of examples kept aside"
        : "examples kept aside"
      : "pairs of runs";
  if (margin !== undefined)
    return units < needed
      ? warning(
          `Unless the new version scores higher, the verdict will be "can't tell". Ruling out a loss of ${Number(margin.toPrecision(2))}, the margin, takes ${needed} ${noun} at least, and the verdict can use ${units}.`,
        )
      : undefined;
  if (units < needed)
    return warning(
      `No result can be confirmed: that takes ${needed} ${noun} at least, and the verdict can use ${units}.`,
    );
  // Most commands declare no range, but one that gives only 0 and 1 is passing or failing rows.
  const passesOrFails = sample.every(({ outcome }) => [0, 1, undefined].includes(scoreIn(outcome)));
  const top = range?.[1] ?? (passesOrFails ? 1 : undefined);
  if (top === undefined || basis !== "sealed") return undefined;

  // A row that is run once shows one result. One that is repeated has more chances to show a fault.
  const results = new Map<string, boolean>();
  for (const { row, outcome } of sample) {
    const counts = pairs > sealedRows || !results.has(row.id);
    const score = scoreIn(outcome);
    if (counts) results.set(row.id, results.get(row.id) === true || score === undefined || !ties(score, top));
  }
  const room = ([...results.values()].filter(Boolean).length + 0.5) / (results.size + 1);
  const chance = chanceOfAtLeast(needed, units, room);
  if (chance >= 0.5) return undefined;
  return warning(
    `Even a perfect version has about a ${Math.max(1, Math.round(100 * chance))}% chance of being confirmed: it must fix ${needed} of ${units} ${noun}, and your prompt already gets too many right.`,
  );
}

function chanceOfAtLeast(wins: number, tries: number, chance: number): number {
  let [exactly, fewer] = [(1 - chance) ** tries, 0];
  for (let count = 0; count < wins; count++) {
    fewer += exactly;
    exactly *= ((tries - count) / (count + 1)) * (chance / (1 - chance));
  }
  return 1 - fewer;
}
