import * as z from "zod";
import { STRATEGY_NAMES, searchSchema } from "../../engine/settings";
import { ROW_TEXT_POLICIES } from "../../reflection/guards/rowText";
import { concurrencySchema } from "./evaluatorSettings";
import { flagged } from "./flagged";
import { modelSchema } from "./modelSettings";

export const BUDGET_NAMES = ["light", "medium", "heavy"] as const;

const count = z.int().positive();
const text = z.string().min(1);

const limitsSchema = z.strictObject({
  maxCalls: count.optional().describe("The most evaluator calls, the verdict's included."),
  maxCost: z.number().positive().optional().describe("The most US dollars, the verdict's included."),
  maxIterations: count.optional().describe("The most iterations."),
});

/** How a search goes. These change no score. */
export const steeringSettings = {
  background: flagged(
    "task",
    text.optional().describe("Domain knowledge and constraints for the reflection model."),
  ),
  reflectionModel: modelSchema.optional().describe("Overrides `gepa.reflectionModel`."),
  research: flagged(
    "search",
    z
      .boolean()
      .optional()
      .describe(
        "Let the reflection model search the web first. Its searches may quote the objective, the background and the seed.",
      ),
  ),
  concurrency: flagged(
    "scoring",
    concurrencySchema.describe("Rows scored at once. Overrides the evaluators' own."),
  ),
  validator: flagged(
    "search",
    text
      .optional()
      .describe(
        "A shell command that gets the evaluator's variables, and rejects a proposal by exiting 1 with its reason.",
      ),
    "command",
  ),
  maxLength: flagged("search", count.optional().describe("The most characters of each component.")),
  rowText: flagged(
    "search",
    z
      .enum(ROW_TEXT_POLICIES)
      .optional()
      .describe(
        "What a candidate may hold of your rows. `safe`, the default: examples and facts, but no email address, phone or card number or key. `none`: no text of a row. `all`: anything.",
      ),
  ),
  unseal: flagged(
    "rows",
    z
      .boolean()
      .optional()
      .describe(
        "Run every row of `dataset`, the sealed ones too. They can never be sealed again, for any task.",
      ),
  ),
  ignoreChanges: flagged(
    "scoring",
    z
      .union([text, z.array(text)])
      .optional()
      .describe(
        "Files or folders that the task's commands don't read, or `.` for all. By default, their scores are not reused after any file of the project changes.",
      ),
    "file",
  ),
  budget: z
    .union([z.enum(BUDGET_NAMES), limitsSchema], {
      error: 'it must be "light", "medium" or "heavy", or limits such as {"maxCalls": 100} or {"maxCost": 2}',
    })
    .optional()
    .describe(
      "Limits, or a size: calls for about 8, 20 or 50 proposals and the verdict. By default `medium`. For a command it is 50 calls, or up to 256 where the verdict needs them to test the sealed rows.",
    ),
  stop: flagged(
    "stops",
    z
      .strictObject({
        maxMinutes: z
          .number()
          .positive()
          .optional()
          .describe("No iteration starts after this long. The verdict still follows."),
        targetScore: z
          .number()
          .optional()
          .describe("Stop when the leader's score on the search rows reaches this."),
        patience: count.optional().describe("Stop after this many iterations with no improvement."),
        minImprovement: z
          .number()
          .nonnegative()
          .optional()
          .describe("The least gain, in score units, that `patience` counts as an improvement."),
      })
      .optional()
      .describe("Reasons to end the search before the budget does."),
  ),
  strategy: flagged(
    "search",
    z
      .enum(STRATEGY_NAMES)
      .optional()
      .describe(
        "`reference` is GEPA as its paper describes it: every switch of `search` is off. In `default` they are on.",
      ),
  ),
  search: flagged("search", searchSchema.optional().describe("Overrides parts of the strategy.")),
  randomSeed: flagged(
    "run",
    z.int32().optional().describe("Repeats the search's own choices. By default a new one for each run."),
  ),
};
