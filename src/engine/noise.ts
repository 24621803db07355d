import type { Trace } from "../ledger/calls";
import { scatter, sum } from "../record/arithmetic";
import type { Row } from "../record/row";
import { scoreIn } from "../record/scores";

/** The standard deviation between runs of one row. Undefined if no row was scored twice. */
export function noiseIn(traces: readonly Trace[]): number | undefined {
  const byRow = new Map<Row, number[]>();
  for (const { row, outcome } of traces) {
    const score = scoreIn(outcome);
    if (score !== undefined) byRow.set(row, [...(byRow.get(row) ?? []), score]);
  }
  const runs = [...byRow.values()];
  const repeats = sum(runs.map(({ length }) => length - 1));
  const scatters = runs.map((scores) => (new Set(scores).size > 1 ? scatter(scores) : 0));
  return repeats > 0 ? Math.sqrt(sum(scatters) / repeats) : undefined;
}
