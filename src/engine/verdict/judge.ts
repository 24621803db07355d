import { meanGain, scatter } from "../../record/arithmetic";
import type { Verdict } from "../../record/events";
import { levelOf } from "../../record/verdict";
import type { Random } from "../random";
import { leastWins, signFlipInterval } from "./signFlip";

/** The scores of both sides on one unit, repeat by repeat. With none, the unit is left out. */
export type Unit = readonly { seed: number; finalist: number }[];

export const MOST_LEFT_OUT = 0.1;

/** The least gain worth more rows, as a share of the scale. A smaller one that was measured is mostly noise. */
const LEAST_GAIN = 0.05;

/** What a finished test says. @param span the width of the scale of scores */
export function judge(
  units: readonly Unit[],
  { basis, attempt, searchGain }: Pick<Verdict, "basis" | "attempt" | "searchGain">,
  random: Random,
  span = 1,
): Verdict {
  const scored = units.filter((unit) => unit.length > 0);
  const differences = scored.map((unit) =>
    meanGain(
      unit.map(({ finalist }) => finalist),
      unit.map(({ seed }) => seed),
    ),
  );
  const level = levelOf(attempt);
  const interval = signFlipInterval(differences, level, random);
  const leftOut = units.length - scored.length;
  const obstacle = leftOut > MOST_LEFT_OUT * units.length ? "failures" : undefined;
  const [lowest, highest] = interval && !obstacle && basis !== "too-few" ? interval : [0, 0];
  const status = lowest > 0 ? "confirmed" : highest < 0 ? "worse" : "unconfirmed";
  const [gains, losses] = [
    differences.map((one) => Math.max(one, 0)),
    differences.map((one) => Math.max(-one, 0)),
  ];
  const gain = scored.length > 0 ? meanGain(gains, losses) : null;
  const sought = Math.max(gain ?? 0, LEAST_GAIN * span);
  const isOpen =
    status === "unconfirmed" &&
    !obstacle &&
    basis !== "too-few" &&
    (gain ?? 0) > 0 &&
    (interval?.[1] ?? sought) >= sought;
  return {
    status,
    basis,
    gain,
    interval,
    confidence: 1 - 2 * level,
    attempt,
    rows: scored.length,
    fixed: gains.filter(Boolean).length,
    broken: losses.filter(Boolean).length,
    leftOut,
    searchGain,
    obstacle,
    rowsToSettle: isOpen
      ? rowsToSettle(differences, sought, levelOf(attempt + (basis === "sealed" ? 1 : 0)))
      : undefined,
    ...(isOpen && sought !== gain && { gainToSettle: sought }),
  };
}

/** The further units at which this gain would pass at `level`, about half of the time. */
function rowsToSettle(differences: readonly number[], gain: number, level: number): number {
  const rows = differences.length;
  // The normal quantile, to within 0.003 (Abramowitz and Stegun, 26.2.22).
  const root = Math.sqrt(-2 * Math.log(level));
  const quantile = root - (2.30753 + 0.27061 * root) / (1 + 0.99229 * root + 0.04481 * root ** 2);
  const bySpread = (quantile ** 2 * (scatter(differences) / rows + gain ** 2)) / gain ** 2;
  const byCount = (rows * leastWins(level)) / differences.filter((one) => one > 0).length;
  return Math.max(1, Math.ceil(Math.max(bySpread, byCount) - rows));
}
