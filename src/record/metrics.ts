import { meanGain, sum } from "./arithmetic";
import type { Metric, Tally } from "./events";

// A metric turns the results of many rows into one score. With none set, that is their plain mean.

export interface Result extends Tally {
  score: number;
}

/** The baseline's result on a row, and then the other side's. */
export type ResultPair = readonly [Result, Result];

/** A difference between two sides, shared out over the units that it was measured on. */
export interface Contrast {
  /** What each unit adds to the difference. */
  gains: number[];
  /** How much of the metric each unit decides. They add up to 1. */
  shares: number[];
  /** The most that one unit could decide, be it one that was not drawn. */
  greatestShare: number;
}

/** By label: the weight of the rows that have it, of the answers that give it, and of those that are right. */
type Counts = Map<string | undefined, { rows: number; given: number; right: number }>;

const PLAIN_MEAN: Metric = { name: "mean" };

/** Labels are averaged over those that the rows have, so that two texts are always scored on the same ones. */
export function scoreBy({ name }: Metric, results: readonly Result[]): number {
  const counts = [...countsOf(results).values()].filter(({ rows }) => rows > 0);
  const scores = counts.map(
    ({ rows, given, right }) => right / (name === "macro-f1" ? (rows + given) / 2 : rows),
  );
  return sum(scores) / scores.length;
}

/** The gains add up to exactly the second side's score less the first's. A unit's repeats and rows count once. */
export function contrastOf(units: readonly (readonly ResultPair[])[], metric = PLAIN_MEAN): Contrast {
  const weighed = units.map((pairs) =>
    pairs.map(([one, other]): ResultPair => {
      const weight = (one.weight ?? 1) / pairs.length;
      return [
        { ...one, weight },
        { ...other, weight },
      ];
    }),
  );
  const [before, after] = [
    countsOf(weighed.flat().map(([one]) => one)),
    countsOf(weighed.flat().map(([, other]) => other)),
  ];
  const sizes = [...before.values()].map(({ rows }) => rows).filter((rows) => rows > 0);
  const shareOf = ({ weight = 1, label }: Result): number =>
    weight / (before.get(label)?.rows ?? 1) / sizes.length;
  const gainOf =
    metric.name === "macro-f1"
      ? (pair: ResultPair) => f1Gain(pair, before, after) / sizes.length
      : ([one, other]: ResultPair) => shareOf(one) * meanGain([other.score], [one.score]);
  const shares = weighed.map((pairs) => sum(pairs.map(([one]) => shareOf(one))));
  // A label that was not drawn at all would be decided by its first row.
  const ofLabel =
    sizes.length < (metric.labels ?? 0) ? 1 : Math.min(1, (metric.heaviest ?? 1) / Math.min(...sizes));
  return {
    gains: weighed.map((pairs) => sum(pairs.map(gainOf))),
    shares,
    greatestShare: Math.max(ofLabel / sizes.length, ...shares),
  };
}

/** A label's F1 is a ratio, and a change in a ratio splits exactly into those of its top and its bottom. */
function f1Gain([one, other]: ResultPair, before: Counts, after: Counts): number {
  const [was, is] = [countsOf([one]), countsOf([other])];
  const changes = [...new Set([...was.keys(), ...is.keys()])].map((label) => {
    const [first, second] = [before.get(label), after.get(label)];
    if (!first?.rows || !second) return 0;
    const change = (key: "given" | "right"): number =>
      (is.get(label)?.[key] ?? 0) - (was.get(label)?.[key] ?? 0);
    const [firstBottom, secondBottom] = [first.rows + first.given, second.rows + second.given];
    return (
      (change("right") * (firstBottom + secondBottom) - change("given") * (first.right + second.right)) /
      (firstBottom * secondBottom)
    );
  });
  return sum(changes);
}

/** A score between 0 and 1 is that much of a right answer. The rest goes to the label that was given. */
function countsOf(results: readonly Result[]): Counts {
  const counts: Counts = new Map();
  const of = (label: string | undefined): { rows: number; given: number; right: number } => {
    const own = counts.get(label) ?? { rows: 0, given: 0, right: 0 };
    counts.set(label, own);
    return own;
  };
  for (const { score, weight = 1, label, given } of results) {
    const own = of(label);
    own.rows += weight;
    own.right += weight * score;
    own.given += weight * score;
    if (given !== undefined) of(given).given += weight * (1 - score);
  }
  return counts;
}
