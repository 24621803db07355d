import type { Metric } from "../../record/events";
import { scoreBy } from "../../record/metrics";
import type { Unit } from "./judge";

/** Each side's own score, counted as the test counts it, so that the two differ by its gain. */
export function sideScores(
  units: readonly Unit[],
  metric: Metric = { name: "mean" },
): [number, number] | undefined {
  const scoreOf = (side: 0 | 1): number =>
    scoreBy(
      metric,
      units.flatMap((unit) =>
        unit.map(({ seed, finalist, tallies = [] }) => ({
          ...tallies[side],
          score: side === 0 ? seed : finalist,
          weight: (tallies[side]?.weight ?? 1) / unit.length,
        })),
      ),
    );
  return units.some(({ length }) => length > 0) ? [scoreOf(0), scoreOf(1)] : undefined;
}
