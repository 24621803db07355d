import * as z from "zod";
import { FRONTIER_TYPES } from "../engine/events";
import { COMPONENT_ORDERS, SELECTORS, STRATEGY_NAMES } from "../engine/parts";
import { checkSchema } from "../evaluators/checks";
import { providerSchema } from "../models/providers";
import { targetSettingSchema } from "../targets/target";

// The manifest's settings and docs/settings.md are generated from this file: run `npm run generate`.

export const MODES = ["auto", "multi-task", "generalize"] as const;
export const BUDGET_NAMES = ["light", "medium", "heavy"] as const;

const count = z.int().positive();
const text = z.string().min(1);

const concurrency = count.max(256).optional();

export const evaluatorSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("checks").describe("Runs the prompt on the task model and checks its output."),
    checks: z.array(checkSchema).min(1).describe("A row's score is the share of these that pass."),
    concurrency: concurrency.describe("Rows scored at once. By default 8, or 2 on a local model."),
  }),
  z.strictObject({
    type: z.literal("command").describe("Runs a shell command that scores the candidate."),
    command: text.describe(
      'Runs in the workspace folder, with the candidate in `$GEPA_CANDIDATE_FILE` and the row in `$GEPA_EXAMPLE`. It prints a number, or `{"score": 0.8, "diagnostics": {"Error": "…"}}`. Higher is better.',
    ),
    timeoutSeconds: z
      .number()
      .positive()
      .max(86_400)
      .optional()
      .describe("A call that takes longer fails. By default 300."),
    range: z
      .tuple([z.number(), z.number()])
      .refine(([lowest, highest]) => lowest < highest, "the lowest score must come first")
      .optional()
      .describe(
        "The lowest and the highest score, such as `[0, 1]`. A run that reaches the highest stops early.",
      ),
    workspaceCopy: z
      .boolean()
      .optional()
      .describe(
        "Run it in a temporary copy of the workspace, with the candidate written into its targets. It may then be a test command, scored by the share of tests passed.",
      ),
    concurrency: concurrency.describe("Calls run at once. By default 1, since many commands measure time."),
  }),
]);

const modelName = text.describe("`provider/name`, such as `openai/gpt-5` or `ollama/qwen3:4b`.");

const modelSchema = z.union([
  modelName,
  z.strictObject({
    name: modelName,
    temperature: z
      .number()
      .min(0)
      .max(2)
      .optional()
      .describe("Sent only if set, except that a local model reflects at 0.7."),
    maxOutputTokens: count.optional().describe("The longest reply, reasoning included."),
  }),
]);

const part = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().optional().describe(description);

const searchSchema = z.strictObject({
  selector: z.enum(SELECTORS).optional().describe("How a parent is drawn. By default `pareto`."),
  frontier: z
    .enum(FRONTIER_TYPES)
    .optional()
    .describe(
      "What a candidate can lead: a row (`instance`, the default), a named objective, either (`hybrid`), or an objective on a row (`cartesian`).",
    ),
  components: z
    .enum(COMPONENT_ORDERS)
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
      "By default up to 3, and 1 where rows are few, reflection is dear or few evaluations run at once.",
    ),
  instructions: text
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

const limitsSchema = z.strictObject({
  maxCalls: count.optional().describe("The most evaluator calls, the verdict's included."),
  maxCost: z.number().positive().optional().describe("The most US dollars, the verdict's included."),
  maxIterations: count.optional().describe("The most iterations."),
});

export const taskSchema = z.strictObject({
  target: targetSettingSchema
    .optional()
    .describe(
      "The text to optimize: a file, `FILE#NAME`, or a part of a file. If it is empty, a first text is drafted from the objective.",
    ),
  targets: z
    .record(z.string(), targetSettingSchema)
    .optional()
    .describe("In place of `target`: several, by the name of the component that each is."),
  objective: text.optional().describe("What the text should achieve. Required when the target is empty."),
  background: text.optional().describe("Domain knowledge and constraints for the reflection model."),
  dataset: text
    .optional()
    .describe("A JSON, JSONL, CSV or TSV file of rows. Without one, the text itself is the solution."),
  valset: text
    .optional()
    .describe(
      "Rows on which candidates are compared. The reflection model then sees only `dataset`. Without a `testset`, part of it is sealed.",
    ),
  testset: text
    .optional()
    .describe("Rows that are all sealed for the verdict, less any whose input the search has too."),
  columns: z
    .strictObject({
      input: text.optional().describe("The column with the model's input. By default `input`."),
      expected: text.optional().describe("The column with the right answer. By default `expected`."),
      mustPass: text
        .optional()
        .describe("The column that is true on rows which no candidate may break. By default `mustPass`."),
    })
    .optional()
    .describe("The dataset's own names for its columns."),
  variables: z
    .record(z.string(), z.string())
    .optional()
    .describe("Constants for the prompt's placeholders that no column fills."),
  evaluator: text.describe("The name of an entry in `gepa.evaluators`."),
  taskModel: modelSchema.optional().describe("Overrides `gepa.taskModel`."),
  reflectionModel: modelSchema.optional().describe("Overrides `gepa.reflectionModel`."),
  validator: text
    .optional()
    .describe(
      "A shell command that gets the evaluator's variables, and rejects a proposal by exiting 1 with its reason.",
    ),
  maxLength: count.optional().describe("The most characters of each component."),
  budget: z
    .union([z.enum(BUDGET_NAMES), limitsSchema])
    .optional()
    .describe(
      "Hard limits, or a size: calls for about 8, 20 or 50 proposals and the verdict. By default 50 calls for a command, else `medium`.",
    ),
  stop: z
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
  mode: z
    .enum(MODES)
    .optional()
    .describe(
      "`generalize`: the rows stand for unseen ones, and 30% are sealed. `multi-task`: they are themselves the goal. `auto`, the default, seals from 20 rows up, or with a `valset` or `testset`.",
    ),
  strategy: z
    .enum(STRATEGY_NAMES)
    .optional()
    .describe(
      "`reference` is GEPA as its paper describes it: every switch of `search` is off. In `default` they are on.",
    ),
  search: searchSchema.optional().describe("Overrides parts of the strategy."),
  randomSeed: z
    .int32()
    .optional()
    .describe("Repeats the search's own choices. By default a new one for each run."),
});

export const settingsSchema = z.object({
  "gepa.tasks": z
    .record(z.string(), taskSchema)
    .describe("What to optimize, by name. **Optimize this prompt** writes these for you."),
  "gepa.evaluators": z.record(z.string(), evaluatorSchema).describe("Ways to score a candidate, by name."),
  "gepa.taskModel": z
    .string()
    .describe(
      "The model that runs the prompt, as `provider/name`. If empty, the variable `GEPA_TASK_MODEL`.",
    ),
  "gepa.reflectionModel": z
    .string()
    .describe(
      "The model that reads the failures and proposes better text, as `provider/name`. If empty, the variable `GEPA_REFLECTION_MODEL`.",
    ),
  "gepa.codeLens": z
    .boolean()
    .describe("Show **Optimize**, the last result and frozen lines above each target, and on prompt files."),
  "gepa.providers": z
    .record(z.string().regex(/^[^/]+$/, "a provider's name has no slash"), providerSchema)
    .describe(
      "OpenAI-compatible endpoints beside the built-in `openai` and `ollama`. Read from user settings only.",
    ),
});

export type SettingName = keyof z.infer<typeof settingsSchema>;
export type TaskSettings = z.infer<typeof taskSchema>;
export type EvaluatorSettings = z.infer<typeof evaluatorSchema>;
export type ModelSettings = z.infer<typeof modelSchema>;
