import { frontierOf, strongestFirst, type Frontier } from "../record/frontier";
import type { RunState, ScoredCandidate } from "../record/state";
import type { Selector } from "./parts";
import { fraction, pick, pickByWeight, type Random } from "./random";

const EPSILON = 0.1;
const TOP_K = 5;

/** The next parent. Undefined while a drafted seed has failed on every row. */
export function chooseParent(
  state: RunState,
  selector: Selector,
  random: Random,
): ScoredCandidate | undefined {
  const pool = strongestFirst(state);
  switch (selector) {
    case "current-best":
      return pool[0];
    case "epsilon-greedy":
      return fraction(random) < EPSILON ? pick(pool, random) : pool[0];
    case "top-k":
      return pickByWeight(weightsOf(state, frontierOf(state, pool.slice(0, TOP_K))), random);
    case "pareto":
      return pickByWeight(weightsOf(state, frontierOf(state, pool)), random);
  }
}

/** The keys that each leads. With sparse scores most ties are inherited, so a tied key goes to the stronger alone. */
function weightsOf(state: RunState, frontier: Frontier): [ScoredCandidate, number][] {
  const taken = new Set<number>();
  return [...frontier].map(([candidate, keys]) => {
    const before = taken.size;
    for (const key of keys) taken.add(key);
    return [candidate, state.setup?.sparse ? taken.size - before : keys.length];
  });
}
