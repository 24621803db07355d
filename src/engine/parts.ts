import type { Setup } from "../record/events";

export const SELECTORS = ["pareto", "current-best", "epsilon-greedy", "top-k"] as const;
export type Selector = (typeof SELECTORS)[number];

export const COMPONENT_ORDERS = ["in-turn", "together"] as const;

export const SWITCHES = [
  "race",
  "failures",
  "smallEdits",
  "memory",
  "trim",
  "merge",
  "prune",
  "copyGuard",
] as const;

/** How a search goes. A strategy is only a choice of these, so that each can be measured against the others. */
export interface Parts extends Record<(typeof SWITCHES)[number], boolean> {
  selector: Selector;
  frontier: Setup["frontier"];
  components: (typeof COMPONENT_ORDERS)[number];
  minibatchSize: number;
  /** The most rows on which a child meets the leader. */
  validationRows?: number;
  /** Left out, it follows the concurrency, the rows and the prices. */
  proposalsInFlight?: number;
}

export const STRATEGY_NAMES = ["default", "reference"] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

export function partsOf(strategy: StrategyName): Parts {
  const on = strategy === "default";
  return {
    selector: "pareto",
    frontier: "instance",
    components: "in-turn",
    minibatchSize: 3,
    proposalsInFlight: on ? undefined : 1,
    race: on,
    failures: on,
    smallEdits: on,
    memory: on,
    trim: on,
    merge: on,
    prune: on,
    copyGuard: on,
  };
}
