import * as z from "zod";
import { MEASURES } from "../../evaluators/combinedEvaluator";
import { messagesSchema } from "../../models/chatModel";
import { GOAL_NAMES, METRIC_NAMES } from "../../record/events";
import { SYNTAX_NAMES } from "../../requests/syntax";
import { targetSettingSchema } from "../../targets/target";
import { outputCommandSchema } from "./evaluatorSettings";
import { flagged } from "./flagged";
import { modelSchema, taskModelSchema } from "./modelSettings";
import { programSettings } from "./programSettings";

const MODES = ["auto", "multi-task", "generalize"] as const;

const text = z.string().min(1);

/** What is scored, and how. If one of these changes, earlier scores no longer count. */
export const scoredSettings = {
  target: targetSettingSchema
    .optional()
    .describe(
      "The text to optimize: a file, `FILE#NAME`, or a part of a file. If it is empty, a first text is drafted from the objective.",
    ),
  targets: z
    .record(z.string(), targetSettingSchema)
    .optional()
    .describe("In place of `target`: several, by the name of the component that each is."),
  promptfoo: z
    .strictObject({
      config: text.describe("Its `promptfooconfig.yaml`."),
      prompt: text.optional().describe("A prompt's number, label or file, where several hold the target."),
      provider: text.optional().describe("A provider's number, label or id, where it has several."),
    })
    .optional()
    .describe(
      "The promptfoo project whose prompt holds the target. Requests are then made as promptfoo makes them, and its provider comes before `gepa.taskModel`.",
    ),
  objective: flagged(
    "task",
    text.optional().describe("What the text should achieve. Required when the target is empty."),
  ),
  dataset: flagged(
    "rows",
    text
      .optional()
      .describe(
        "A file of rows: CSV, TSV, xlsx, JSON, JSONL, YAML, promptfoo tests or a `.prompt.yml`. Without one, the text itself is the solution.",
      ),
    "file",
  ),
  valset: flagged(
    "rows",
    text
      .optional()
      .describe(
        "Rows on which candidates are compared. The reflection model then sees only `dataset` and the must-pass rows. Without a `testset`, part of it is sealed.",
      ),
    "file",
  ),
  testset: flagged(
    "rows",
    text
      .optional()
      .describe("Rows that are all sealed for the verdict, less any whose input the search has too."),
    "file",
  ),
  sheet: flagged(
    "rows",
    text.optional().describe("The sheet of a workbook. By default the first that has the input column."),
  ),
  skipUnlabelled: flagged(
    "rows",
    z.boolean().optional().describe("Leave out the rows whose right answer is blank."),
  ),
  columns: z
    .strictObject({
      input: text.optional().describe("The column with the model's input. By default `input`."),
      expected: text.optional().describe("The column with the right answer. By default `expected`."),
      mustPass: text
        .optional()
        .describe("The column that is true on rows which no candidate may break. By default `mustPass`."),
      group: text
        .optional()
        .describe(
          "The column whose equal values keep rows on one side of the split, or `none`. By default `group`, and else one in which rows share long texts.",
        ),
      feedback: text
        .optional()
        .describe(
          "The column with people's own reasons, which only reflection is shown, or `none`. By default `feedback`.",
        ),
      weight: text
        .optional()
        .describe(
          "The column with how much each row counts, where an empty cell is 1. By default all count the same.",
        ),
    })
    .optional()
    .describe("The dataset's own names for its columns."),
  variables: z
    .record(z.string(), z.string())
    .optional()
    .describe("Constants for the prompt's placeholders that no column fills."),
  evaluator: z
    .union([
      text,
      z.record(text, z.number().positive()).refine((all) => Object.keys(all).length > 0, "name one at least"),
    ])
    .describe(
      'The name of an entry in `gepa.evaluators`, or several with their weights, as in `{ "labels": 3, "tone": 1 }`.',
    ),
  objectives: flagged(
    "scoring",
    z
      .array(z.enum(MEASURES))
      .optional()
      .describe(
        "Also keep the shortest, cheapest or fastest candidates on the frontier. The score is unchanged.",
      ),
  ),
  outputCommand: outputCommandSchema
    .optional()
    .describe(
      "A shell command that runs your program in the task model's place. Checks and critics score what it prints, and commands the files that it leaves.",
    ),
  ...programSettings,
  messages: messagesSchema
    .optional()
    .describe(
      "The task model's messages, where the prompt is only a part. `{{prompt}}`, or a component's name, takes its text.",
    ),
  template: flagged(
    "scoring",
    z
      .enum(SYNTAX_NAMES)
      .optional()
      .describe(
        "The language in which the prompt is filled from a row. By default it follows the file's kind, and else the logic that the text has.",
      ),
  ),
  tools: flagged(
    "scoring",
    z
      .union([text, z.array(z.record(z.string(), z.unknown()))])
      .optional()
      .describe(
        "Tools that the task model may call, or a JSON file of them. Each has a `name`, a `description` and `parameters`.",
      ),
    "file",
  ),
  outputSchema: flagged(
    "scoring",
    z
      .union([text, z.record(z.string(), z.unknown())])
      .optional()
      .describe("The JSON Schema of the task model's output, or a file that holds it."),
    "file",
  ),
  taskModel: taskModelSchema
    .optional()
    .describe("Overrides `gepa.taskModel`. With no `name`, it is that model with these settings."),
  criticModel: modelSchema.optional().describe("Overrides `gepa.criticModel`."),
  goal: flagged(
    "search",
    z
      .enum(GOAL_NAMES)
      .optional()
      .describe(
        "`better`, the default, looks for a higher score, and `shorter` for the shortest text that is no worse.",
      ),
  ),
  newModel: flagged(
    "search",
    modelSchema
      .optional()
      .describe(
        "A task model to move to. The prompt is optimized for it, and tested against your prompt on the present one.",
      ),
    "name",
  ),
  searchModel: flagged(
    "search",
    modelSchema
      .optional()
      .describe("A cheaper task model for the search alone. The verdict still uses the real one."),
    "name",
  ),
  margin: flagged(
    "search",
    z
      .number()
      .positive()
      .optional()
      .describe(
        "The loss of score that still counts as no worse, for a shorter text or a move. By default 0.05 of the scale, which is 5 points.",
      ),
  ),
  metric: flagged(
    "scoring",
    z
      .enum(METRIC_NAMES)
      .optional()
      .describe(
        "How the rows' scores become one. `mean` is the default. In `macro-f1` and `balanced-accuracy`, a rare label counts as much as a common one.",
      ),
  ),
  mode: flagged(
    "rows",
    z
      .enum(MODES)
      .optional()
      .describe(
        "`generalize`: the rows stand for unseen ones, and 30% are sealed. `multi-task`: they are themselves the goal. `auto`, the default, seals from 20 rows up, or with a `valset` or `testset`.",
      ),
  ),
};
