import { searchSchema, type SearchSettings, type StrategyName } from "./settings";

/** How a search goes: its settings, with the defaults of a strategy filled in. */
export type Parts = SearchSettings & Required<Pick<SearchSettings, keyof typeof DEFAULTS | Switch>>;
type Switch = {
  [Key in keyof SearchSettings]-?: boolean extends SearchSettings[Key] ? Key : never;
}[keyof SearchSettings];
export type Selector = Parts["selector"];

const DEFAULTS = {
  selector: "pareto",
  frontier: "instance",
  components: "in-turn",
  minibatchSize: 3,
} as const;

export const SWITCHES = Object.entries(searchSchema.shape).flatMap(([name, schema]) =>
  schema.unwrap().type === "boolean" ? (name as Switch) : [],
);

export function partsOf(strategy: StrategyName): Parts {
  const on = strategy === "default";
  return {
    ...DEFAULTS,
    ...(Object.fromEntries(SWITCHES.map((name) => [name, on])) as Record<Switch, boolean>),
    proposalsInFlight: on ? undefined : 1,
  };
}
