import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";

export type Random = RandomGenerator;

export function seededRandom(seed: number): Random {
  const random = xoroshiro128plus(seed);
  // Nearby seeds give nearly the same first numbers.
  random.jump();
  return random;
}

/** Each step of a run draws from a stream of its own, so that it goes the same way however the run came to it. */
export function randomForStep(seed: number, step: number): Random {
  return seededRandom(seededRandom(seed).next() ^ step);
}

export function pick<T>(items: readonly T[], random: Random): T | undefined {
  return items.length ? items[uniformInt(random, 0, items.length - 1)] : undefined;
}

/** From 0 up to 1. */
export function fraction(random: Random): number {
  return (random.next() >>> 0) / 2 ** 32;
}

export function pickByWeight<T>(
  items: readonly (readonly [item: T, weight: number])[],
  random: Random,
): T | undefined {
  let rest = fraction(random) * items.reduce((sum, [, weight]) => sum + weight, 0);
  return items.find(([, weight]) => (rest -= weight) < 0)?.[0];
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random.next() }))
    .sort((one, other) => one.key - other.key)
    .map(({ item }) => item);
}
