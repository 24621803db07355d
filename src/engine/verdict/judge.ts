import { meanGain, scatter, sum, TIE_SHARE } from "../../record/arithmetic";
import type { Metric, Tally, Verdict } from "../../record/events";
import { contrastOf, type ResultPair } from "../../record/metrics";
import { levelOf } from "../../record/verdict";
import type { Random } from "../random";
import { boundedInterval, leastTies } from "./bounded";
import { leastWins, signFlipInterval } from "./signFlip";

/** The scores of both sides on one unit, repeat by repeat. With none, the unit is left out. */
export type Unit = readonly { seed: number; finalist: number; tallies?: readonly (Tally | undefined)[] }[];

export interface Question extends Pick<Verdict, "basis" | "attempt" | "searchGain" | "margin"> {
  /** By default the plain mean. */
  metric?: Metric;
}

/** What a test makes of the scores. */
interface Estimate extends Pick<Verdict, "gain" | "interval"> {
  /** About how many units in all would put the interval above the bar at `level`, if the truth were `room` above it. */
  unitsFor(room: number, level: number): number;
}

export const MOST_LEFT_OUT = 0.1;

/** The least gain worth more rows, as a share of the scale. A smaller one that was measured is mostly noise. */
const LEAST_GAIN = 0.05;

/** What a finished test says. @param span the width of the scale of scores */
export function judge(units: readonly Unit[], question: Question, random: Random, span = 1): Verdict {
  const { basis, attempt, searchGain, margin, metric } = question;
  const scored = units.filter((unit) => unit.length > 0);
  const differences = scored.map((unit) =>
    meanGain(
      unit.map(({ finalist }) => finalist),
      unit.map(({ seed }) => seed),
    ),
  );
  const level = levelOf(attempt);
  const estimate =
    (margin ?? metric) === undefined
      ? bySignFlips(differences, level, random)
      : byBounds(scored, metric, span, level);
  const { gain, interval } = estimate;
  const leftOut = units.length - scored.length;
  const obstacle = leftOut > MOST_LEFT_OUT * units.length ? "failures" : undefined;
  const isEvidence = !obstacle && basis !== "too-few";
  const status = interval && isEvidence ? statusOf(interval, margin) : "unconfirmed";

  // A text that need only be no worse is taken to be just as good, since the gain measured is mostly noise.
  const sought = margin === undefined ? Math.max(gain ?? 0, LEAST_GAIN * span) : 0;
  const bar = 0 - (margin ?? 0);
  const isOpen =
    status === "unconfirmed" && isEvidence && (gain ?? bar) > bar && (interval?.[1] ?? sought) >= sought;
  const nextLevel = levelOf(attempt + (basis === "sealed" ? 1 : 0));
  return {
    status,
    basis,
    gain,
    interval,
    confidence: 1 - 2 * level,
    attempt,
    rows: scored.length,
    fixed: differences.filter((one) => one > 0).length,
    broken: differences.filter((one) => one < 0).length,
    leftOut,
    searchGain,
    obstacle,
    rowsToSettle: isOpen
      ? Math.max(1, Math.ceil(estimate.unitsFor(sought - bar, nextLevel) - scored.length))
      : undefined,
    ...(isOpen && sought !== gain && { gainToSettle: sought }),
    ...(margin !== undefined && { margin }),
    ...(metric && { metric }),
  };
}

function statusOf([lowest, highest]: [number, number], margin = 0): Verdict["status"] {
  if (lowest > 0) return "confirmed";
  if (lowest > -margin) return "no-worse";
  return highest < 0 ? "worse" : "unconfirmed";
}

function bySignFlips(differences: readonly number[], level: number, random: Random): Estimate {
  const rows = differences.length;
  const [gains, losses] = [
    differences.map((one) => Math.max(one, 0)),
    differences.map((one) => Math.max(-one, 0)),
  ];
  return {
    gain: rows > 0 ? meanGain(gains, losses) : null,
    interval: signFlipInterval(differences, level, random),
    unitsFor: (room, next) =>
      Math.max(
        (quantileOf(next) ** 2 * (scatter(differences) / rows + room ** 2)) / room ** 2,
        (rows * leastWins(next)) / gains.filter(Boolean).length,
      ),
  };
}

function byBounds(units: readonly Unit[], metric: Metric | undefined, span: number, level: number): Estimate {
  const results = units.map((unit) =>
    unit.map(({ seed, finalist, tallies: [one, other] = [] }): ResultPair => [
      { ...one, score: seed },
      { ...other, score: finalist },
    ]),
  );
  const contrast = contrastOf(results, span, metric);
  const gains = contrast.parts.map((part) => part.gain);
  const gain = sum(gains);
  return {
    gain: units.length === 0 ? null : Math.abs(gain) < TIE_SHARE * span ? 0 : gain,
    interval: boundedInterval(contrast, span, level),
    unitsFor: (room, next) => {
      // The interval reaches out by a standard error's multiple, and by the one unit that is added.
      const spread = quantileOf(next) * Math.sqrt(units.length) * Math.hypot(...gains);
      const weight = units.length * contrast.extremes[0].share;
      const root = (spread + Math.sqrt(spread ** 2 + 4 * room * weight * span)) / (2 * room);
      return Math.max(root ** 2, weight * leastTies(room, span, next));
    },
  };
}

/** The normal quantile, to within 0.003 (Abramowitz and Stegun, 26.2.22). */
function quantileOf(level: number): number {
  const root = Math.sqrt(-2 * Math.log(level));
  return root - (2.30753 + 0.27061 * root) / (1 + 0.99229 * root + 0.04481 * root ** 2);
}
