import { frontierOf, strongestFirst, type Frontier } from "../../record/frontier";
import type { RunState, ScoredCandidate } from "../../record/state";
import { fraction, pick, pickByWeight, type Random } from "../random";
import type { Parts } from "../settings";

const EPSILON = 0.1;
const TOP_K = 5;

/** The next parent. Undefined while a drafted seed has failed on every row. */
export function chooseParent(
  state: RunState,
  { selector, race }: Pick<Parts, "selector" | "race">,
  random: Random,
): ScoredCandidate | undefined {
  const pool = strongestFirst(state);
  switch (selector) {
    case "current-best":
      return pool[0];
    case "epsilon-greedy":
      return fraction(random) < EPSILON ? pick(pool, random) : pool[0];
    case "top-k":
      return pickByWeight(weightsOf(frontierOf(state, pool.slice(0, TOP_K)), race), random);
    case "pareto":
      return pickByWeight(weightsOf(frontierOf(state, pool), race), random);
  }
}

/**
 * The keys that each leads. Pass-or-fail rows are mostly ties, which GEPA as published counts for all who tie.
 * A race keeps more weak candidates than a gate does, so there a tied key goes to the stronger alone.
 */
function weightsOf(frontier: Frontier, tiesGoToStronger: boolean): [ScoredCandidate, number][] {
  const taken = new Set<number>();
  return [...frontier].map(([candidate, keys]) => {
    const before = taken.size;
    for (const key of keys) taken.add(key);
    return [candidate, tiesGoToStronger ? taken.size - before : keys.length];
  });
}
