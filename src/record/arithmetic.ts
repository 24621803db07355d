export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Zero for no values. */
export function mean(values: readonly number[]): number {
  return values.length ? sum(values) / values.length : 0;
}

/** The sum of squared distances from the mean. */
export function scatter(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2));
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

/** Sums of the same scores in another order can differ in their last bits, which must not count as a gain. */
export const TIE_SHARE = 1e-12;

export function ties(one: number, other: number): boolean {
  return one === other || Math.abs(one - other) <= TIE_SHARE * Math.min(Math.abs(one), Math.abs(other));
}

/** The mean of `ones` less the mean of `others`, and exactly zero where they tie. */
export function meanGain(ones: readonly number[], others: readonly number[]): number {
  return ties(mean(ones), mean(others)) ? 0 : mean(ones) - mean(others);
}
