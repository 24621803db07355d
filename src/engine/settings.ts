import * as z from "zod";
import { FRONTIER_TYPES } from "../record/events";
import type { TestSize } from "./verdict/size";

export const STRATEGY_NAMES = ["default", "reference"] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

const count = z.int().positive();

const part = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().optional().describe(description);

export const searchSchema = z.strictObject({
  selector: z
    .enum(["pareto", "current-best", "epsilon-greedy", "top-k"])
    .optional()
    .describe("How a parent is drawn. By default `pareto`."),
  frontier: z
    .enum(FRONTIER_TYPES)
    .optional()
    .describe(
      "What a candidate can lead: a row (`instance`), a named objective, either (`hybrid`), or an objective on a row (`cartesian`). By default `hybrid` where the task names objectives, and else `instance`.",
    ),
  components: z
    .enum(["at-fault", "in-turn", "together"])
    .optional()
    .describe(
      "Which components a proposal changes: the one that a program's failures point to (`at-fault`, the default), each `in-turn`, or all `together`.",
    ),
  minibatchSize: count
    .max(100)
    .optional()
    .describe("The most results shown in one reflection. By default 16, and 3 in `reference`."),
  validationRows: count
    .optional()
    .describe(
      "The most rows on which candidates are compared. By default about 40, and all in `reference`. A small budget uses fewer.",
    ),
  proposalsInFlight: count
    .max(16)
    .optional()
    .describe("Proposals worked on at once. By default 1, and up to 3 where the budget pays for many."),
  instructions: z
    .string()
    .min(1)
    .optional()
    .describe("Your own words to the reflection model on what to change, in place of the built-in ones."),
  examples: part("Also try the prompt with search rows added as worked examples, which takes no reflection."),
  failures: part("Look for rows that the parent gets wrong, and don't reflect on random ones."),
  memory: part("Show the reflection model what was tried, with its score."),
  race: part(
    "Compare a child with the leader at once, and stop scoring it when it has clearly lost, unless it could still lead on an objective.",
  ),
  merge: part("Also try two good candidates joined, where they changed different lines."),
});

export type SearchSettings = z.infer<typeof searchSchema>;

const SHARED = { selector: "pareto", frontier: "instance" } as const;

/** A strategy is only a choice of settings, so that each of them can be measured by itself. */
const STRATEGIES = {
  default: {
    ...SHARED,
    components: "at-fault",
    minibatchSize: 16,
    examples: true,
    failures: true,
    memory: true,
    race: true,
    merge: true,
  },
  reference: {
    ...SHARED,
    components: "in-turn",
    minibatchSize: 3,
    proposalsInFlight: 1,
    examples: false,
    failures: false,
    memory: false,
    race: false,
    merge: false,
  },
} satisfies Record<StrategyName, SearchSettings>;

/** A search's settings, with its strategy's defaults filled in. */
export type Parts = SearchSettings &
  Required<Pick<SearchSettings, keyof typeof STRATEGIES.default>> & { testSize?: TestSize };

export function partsOf(strategy: StrategyName): Parts {
  return STRATEGIES[strategy];
}
