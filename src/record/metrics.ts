import { mean, sum } from "./arithmetic";
import type { Metric, Tally } from "./events";

// A metric turns the results of many rows into one score: a ratio for each label, and then the mean of those.
// Rows with no label are all of one, which gives their plain or weighted mean.

export interface Result extends Tally {
  score: number;
}

/** The baseline's result on a row, and then the other side's. */
export type ResultPair = readonly [Result, Result];

/** What one unit does to the difference between two sides. */
export interface Part {
  gain: number;
  /** How much of the metric it decides. */
  share: number;
}

export interface Contrast {
  /** One for each unit. Their gains add up to the second side's score less the first's, and their shares to 1. */
  parts: Part[];
  /** The most that one more unit could do against the second side, and for it. */
  extremes: [worst: Part, best: Part];
}

/** A label's score is `top / bottom`. `rows` is the weight of the rows that have it. */
type Ratios = Map<string | undefined, { rows: number; top: number; bottom: number }>;

const PLAIN_MEAN: Metric = { name: "mean" };

/** @param rows the runs of each, which together count once. One that failed has no score, and is left out. */
export function scoreBy(metric: Metric, rows: readonly (readonly Partial<Result>[])[]): number | undefined {
  const results = rows.flatMap((runs) =>
    countedOnce(runs.filter((run): run is Result => run.score !== undefined)),
  );
  return results.length > 0 ? meanOf(ratiosOf(metric, results)) : undefined;
}

/**
 * Shares a difference out over the units that it was measured on, by the influence of each on both scores.
 * @param span the width of the scale of scores
 */
export function contrastOf(
  units: readonly (readonly ResultPair[])[],
  span: number,
  metric = PLAIN_MEAN,
): Contrast {
  const ones = units.map((pairs) => countedOnce(pairs.map(([one]) => one)));
  const others = units.map((pairs) => countedOnce(pairs.map(([, other]) => other)));
  const [before, after] = [ratiosOf(metric, ones.flat()), ratiosOf(metric, others.flat())];
  const labels = [...before].filter(([, { rows }]) => rows > 0);
  const gain = meanOf(after) - meanOf(before);
  const partOf = (influence: number, ofLabel: number): Part => ({
    gain: (influence + gain * ofLabel) / labels.length,
    share: ofLabel / labels.length,
  });

  const parts = ones.map((one, unit) =>
    partOf(
      influenceOf(ratiosOf(metric, others[unit] ?? []), after) - influenceOf(ratiosOf(metric, one), before),
      sum(one.map(({ weight = 1, label }) => weight / (before.get(label)?.rows ?? 1))),
    ),
  );
  /** The heaviest row, of the label where it matters most, that only one side gets right. */
  const extreme = (sign: number, winner: Ratios, loser: Ratios): Part => {
    const weight = metric.heaviest ?? 1;
    const each = labels.map(([label, { rows }]) => {
      const influence = (score: number, side: Ratios): number =>
        influenceOf(ratiosOf(metric, [{ label, weight, score }]), side);
      return partOf(sign * (influence(span, winner) - influence(0, loser)), weight / rows);
    });
    // A label that was not drawn at all would be decided by its first row.
    if (labels.length < (metric.labels ?? 0)) each.push(partOf(sign * span - gain, 1));
    return each.sort((one, other) => sign * (other.gain - one.gain))[0] ?? { gain: 0, share: 0 };
  };
  return { parts, extremes: [extreme(-1, before, after), extreme(1, after, before)] };
}

function countedOnce(results: readonly Result[]): Result[] {
  return results.map(({ score, label, given, weight = 1 }) => ({
    score,
    label,
    given,
    weight: weight / results.length,
  }));
}

/** Only over the labels that the rows have, so that two texts are always scored on the same ones. */
function meanOf(ratios: Ratios): number {
  return mean([...ratios.values()].filter(({ rows }) => rows > 0).map(({ top, bottom }) => top / bottom));
}

/** How fast the labels' ratios move, in all, as this part of the whole is given more weight. */
function influenceOf(part: Ratios, whole: Ratios): number {
  let total = 0;
  for (const [label, { top, bottom }] of part) {
    const all = whole.get(label);
    if (all?.rows) total += (top - (bottom * all.top) / all.bottom) / all.bottom;
  }
  return total;
}

/** A label's F1 is its right answers over the mean of two counts: the rows that have it, and the answers that give it. */
function ratiosOf({ name }: Metric, results: readonly Result[]): Ratios {
  const ratios: Ratios = new Map();
  const add = (label: string | undefined, rows: number, top: number, bottom: number): void => {
    const own = ratios.get(label) ?? { rows: 0, top: 0, bottom: 0 };
    ratios.set(label, { rows: own.rows + rows, top: own.top + top, bottom: own.bottom + bottom });
  };
  const isF1 = name === "macro-f1";
  for (const { score, weight = 1, label, given } of results) {
    add(label, weight, weight * score, isF1 ? (weight * (1 + score)) / 2 : weight);
    // A score between 0 and 1 is that much of a right answer, and the rest goes to the label that was given.
    if (isF1 && given !== undefined) add(given, 0, 0, (weight * (1 - score)) / 2);
  }
  return ratios;
}
