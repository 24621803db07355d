import type { Metric } from "../../record/events";
import { scoreBy } from "../../record/metrics";
import type { Unit } from "./judge";

/** Each side's own score, counted as the test counts it, so that the two differ by its gain. */
export function sideScores(
  units: readonly Unit[],
  metric: Metric = { name: "mean" },
): [number, number] | undefined {
  const [before, after] = (["seed", "finalist"] as const).map((side, at) =>
    scoreBy(
      metric,
      units.map((unit) => unit.map((pair) => ({ ...pair.tallies?.[at], score: pair[side] }))),
    ),
  );
  return before === undefined || after === undefined ? undefined : [before, after];
}
