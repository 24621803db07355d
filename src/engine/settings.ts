import * as z from "zod";
import { FRONTIER_TYPES } from "../record/events";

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
    .enum(["in-turn", "together"])
    .optional()
    .describe("Whether a proposal changes one component (`in-turn`, the default) or all of them."),
  minibatchSize: count.max(100).optional().describe("The rows shown in one reflection. By default 3."),
  validationRows: count
    .optional()
    .describe(
      "The most rows on which a child meets the leader in one iteration. By default 12 to 32 in a race, and else all.",
    ),
  proposalsInFlight: count
    .max(16)
    .optional()
    .describe(
      "By default up to 3, and 1 where few rows fail, reflection is dear or few evaluations run at once.",
    ),
  instructions: z
    .string()
    .min(1)
    .optional()
    .describe("Your own words to the reflection model on what to change, in place of the built-in ones."),
  race: part("Stop comparing a child with the leader as soon as the evidence is enough."),
  failures: part("Reflect on rows that the parent gets wrong, and not on random ones."),
  smallEdits: part("Ask for small edits of several kinds, each with its reason, and not for rewrites."),
  memory: part("Show the reflection model the additions that were tried to no gain."),
  trim: part("Keep only the edits of a proposal that the rows it fixed need."),
  merge: part("Lay a child's changes over the leader's before the two meet."),
  prune: part("When the search stalls, drop added lines that are no longer needed."),
  copyGuard: part("Remove rows that a proposal has copied, or refuse the proposal."),
});

export type SearchSettings = z.infer<typeof searchSchema>;
