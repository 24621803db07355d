import * as z from "zod";
import { checkSchema } from "../evaluators/checks";
import { providerSchema } from "../models/providers";
import { targetSettingSchema } from "../targets/target";

// The manifest's settings and docs/settings.md are generated from this file: run `npm run generate`.

export const MODES = ["auto", "multi-task", "generalize"] as const;
export const STRATEGY_NAMES = ["reference"] as const;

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
    concurrency: concurrency.describe("Calls run at once. By default 1, since many commands measure time."),
  }),
]);

const modelName = text.describe("`provider/name`, such as `openai/gpt-5` or `ollama/qwen3:4b`.");

const modelSchema = z.union([
  modelName,
  z.strictObject({
    name: modelName,
    temperature: z.number().min(0).max(2).optional().describe("Sent only if set."),
    maxOutputTokens: count.optional().describe("The longest reply, reasoning included."),
  }),
]);

export const taskSchema = z.strictObject({
  target: targetSettingSchema.describe(
    "The text to optimize: a file, or a part of one. If it is empty, a first text is drafted from the objective.",
  ),
  objective: text.optional().describe("What the text should achieve. Required when the target is empty."),
  background: text.optional().describe("Domain knowledge and constraints for the reflection model."),
  dataset: text
    .optional()
    .describe("A JSON, JSONL, CSV or TSV file of rows. Without one, the text itself is the solution."),
  valset: text
    .optional()
    .describe("Rows on which candidates are compared. The reflection model then sees only `dataset`."),
  columns: z
    .strictObject({
      input: text.optional().describe("The column with the model's input. By default `input`."),
      expected: text.optional().describe("The column with the right answer. By default `expected`."),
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
  budget: z
    .strictObject({
      maxCalls: count.optional().describe("The most evaluator calls."),
      maxCost: z.number().positive().optional().describe("The most US dollars."),
      maxIterations: count.optional().describe("The most iterations."),
    })
    .optional()
    .describe("Hard limits. With none: 50 calls for a command, else enough for about twenty proposals."),
  mode: z
    .enum(MODES)
    .optional()
    .describe(
      "`generalize`: the rows stand for unseen ones. `multi-task`: they are themselves the goal. `auto`, the default, generalizes from 20 rows up or with a `valset`.",
    ),
  strategy: z.enum(STRATEGY_NAMES).optional().describe("`reference` is GEPA as its paper describes it."),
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
