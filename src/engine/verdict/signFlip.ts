import type { Random } from "../random";

/** Even if every row that changed is a gain, fewer than this could be luck. */
export function leastWins(level: number): number {
  return Math.ceil(-Math.log2(level));
}

/** Enough subsets that about this many fall beyond each end of the interval. */
const TAIL_SUBSETS = 100;
const MOST_SUBSETS = 2 ** 20;
/**
 * Pass-or-fail rows often tie with the total seen, and counting those ties in full wastes a third of the level. The
 * mid-p test counts half of them, which can pass the level a little. At two thirds the exact error rate stays under it.
 */
export const TIE_WEIGHT = 2 / 3;

/**
 * The gains that a sign-flip test on paired differences doesn't reject, at `level` on each side. Flipping a subset's
 * signs lowers the total exactly when that subset's mean is above the gain tested, so the interval's ends are
 * order statistics of subset means. Null where there are too few differences to reject anything.
 */
export function signFlipInterval(
  differences: readonly number[],
  level: number,
  random: Random,
): [number, number] | null {
  const wanted = Math.min(MOST_SUBSETS, Math.ceil(TAIL_SUBSETS / level));
  const isExact = 2 ** differences.length <= 4 * wanted;
  const subsets = isExact ? 2 ** differences.length : wanted;
  const means = new Float64Array(subsets);
  // The empty subset is the data as they are. It counts against both ends, and so stays out of the order.
  let count = 0;
  for (let subset = 1; subset < subsets; subset++) {
    let [total, size, bits] = [0, 0, subset];
    for (let index = 0; index < differences.length; index++, bits >>>= 1) {
      if (!isExact && index % 32 === 0) bits = random.next();
      total += (bits & 1) * (differences[index] ?? 0);
      size += bits & 1;
    }
    if (size > 0) means[count++] = total / size;
  }
  const ordered = means.subarray(0, count).sort();
  const beyond = Math.floor(level * subsets + 1e-9) - (subsets - count);
  if (beyond < 0 || beyond >= count) return null;
  // Differences that cancel leave a few stray bits, which must not read as a gain.
  const dust = 1e-12 * Math.max(...differences.map(Math.abs));
  const lowEnd = (sign: number, rising: Float64Array): number => {
    const end = rising[beyond] ?? 0;
    if (Math.abs(end) > dust) return sign * end;
    const [below, above] = [rising.findIndex((one) => one >= -dust), rising.findIndex((one) => one > dust)];
    const wins = differences.filter((one) => sign * one > dust).length;
    const rejectsZero = wins >= leastWins(level) && below + TIE_WEIGHT * (above - below) <= beyond;
    return rejectsZero ? sign * (rising[above] ?? 0) : 0;
  };
  return [lowEnd(1, ordered), lowEnd(-1, ordered.map((one) => -one).reverse())];
}
