import type { Contrast, Part } from "../../record/metrics";

// The sign-flip test takes rows on which two texts agree as proof that they always do. That is harmless when asking
// for a gain on the mean, and wrong when ruling out a loss, or where a rare kind of row counts for much.

/** Each halves the range, so this many leave less than a millionth of it. */
const BISECTIONS = 24;

/**
 * The differences that can't be rejected at `level` on each side. Each end is a quantile of the Bayesian bootstrap
 * with one more unit, which goes against that end as far as the scale allows. On passes and fails of one side alone,
 * that is the Clopper-Pearson interval.
 * @param span the width of the scale of scores
 */
export function boundedInterval(
  { parts, extremes: [worst, best] }: Contrast,
  span: number,
  level: number,
): [number, number] | null {
  if (parts.length === 0) return null;
  const reversed = [...parts, best].map(({ gain, share }) => ({ gain: -gain, share }));
  return [lowEnd([...parts, worst], span, level), -lowEnd(reversed, span, level)];
}

/** With this many units that all tie, a loss of `margin` is just ruled out. */
export function leastTies(margin: number, span: number, level: number): number {
  return margin >= span ? 1 : Math.ceil(Math.log(level) / Math.log(1 - margin / span));
}

function lowEnd(parts: readonly Part[], span: number, level: number): number {
  let [low, high] = [-span, span];
  for (let step = 0; step < BISECTIONS; step++) {
    const tested = (low + high) / 2;
    if (chanceOfNoExcess(parts.map(({ gain, share }) => gain - tested * share)) <= level) low = tested;
    else high = tested;
  }
  return low;
}

/**
 * The chance that these add up to no more than zero, when each is multiplied by an exponential draw. Those above
 * zero and those below are two queues of waits with no memory, so the chance that the first queue ends first is exact.
 */
function chanceOfNoExcess(terms: readonly number[]): number {
  const below = terms.filter((term) => term < 0).map((term) => -term);
  // By how many of `below` are left. With none of the others left, their queue has ended first.
  const chances = new Float64Array(below.length + 1).fill(1);
  for (const above of terms.filter((term) => term > 0)) {
    chances[0] = 0;
    for (let left = 1; left <= below.length; left++) {
      const wait = below[left - 1] ?? 0;
      chances[left] = (wait * (chances[left] ?? 0) + above * (chances[left - 1] ?? 0)) / (wait + above);
    }
  }
  return chances[below.length] ?? 1;
}
