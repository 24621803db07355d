import * as z from "zod";
import { checkSchema } from "../../datasets/checkSchema";
import { modelSchema } from "./modelSettings";

const text = z.string().min(1);
export const concurrencySchema = z.int().positive().max(256).optional();

const timeoutSeconds = z
  .number()
  .positive()
  .max(86_400)
  .optional()
  .describe("A call that takes longer fails. By default 300.");
const rangeSchema = z
  .tuple([z.number(), z.number()])
  .refine(([lowest, highest]) => lowest < highest, "the lowest score must come first")
  .optional();
const range = rangeSchema.describe(
  "The lowest and the highest score, such as `[0, 1]`. A run that reaches the highest stops early.",
);
const watch = z
  .array(text)
  .optional()
  .describe(
    "Files that its scores depend on, beside the scripts named in its command. A change pauses a run, and scores from before it are never mixed with later ones.",
  );
const modelConcurrency = concurrencySchema.describe(
  "Rows scored at once. By default 8, or 2 on a local model.",
);

const service = {
  url: z.url({ protocol: /^https?$/ }).describe("Takes a POST of JSON, and answers as a command would."),
  keyVariable: z
    .string()
    .regex(/^GEPA_\w+$/, "it must start with GEPA_, so that no workspace can send away another key")
    .optional()
    .describe("The environment variable with its bearer token. The name starts with `GEPA_`."),
};

export const evaluatorSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("checks").describe("Checks the output."),
    checks: z
      .array(checkSchema)
      .optional()
      .describe("A row's score is the weighted mean of these, and of the checks that the row has itself."),
    withoutAssertions: z
      .array(text)
      .optional()
      .describe("Assertions of promptfoo or a `.prompt.yml` to score without, by name."),
    concurrency: modelConcurrency,
  }),
  z
    .strictObject({
      type: z.literal("critic").describe("A model scores the output by a rubric."),
      rubric: text.optional().describe("What a good output is like."),
      rubricFile: text.optional().describe("In place of `rubric`: a file that holds it."),
      dimensions: z
        .record(text, text)
        .optional()
        .describe("More things to score, each with its meaning. They become objectives."),
      range: rangeSchema.describe("The critic's scale. By default `[0, 1]`."),
      judges: z
        .enum(["output", "text"])
        .optional()
        .describe("`text`: it judges the candidate itself, and nothing runs it. By default `output`."),
      model: modelSchema.optional().describe("Overrides the task's critic model."),
      concurrency: modelConcurrency,
    })
    .refine(({ rubric, rubricFile }) => (rubric === undefined) !== (rubricFile === undefined), {
      path: ["rubric"],
      error: "a critic has either this or a rubricFile",
    }),
  z.strictObject({
    type: z.literal("command").describe("Runs a shell command that scores the candidate."),
    command: text.describe(
      'Runs in the workspace folder, with the candidate in `$GEPA_CANDIDATE_FILE` and the row in `$GEPA_EXAMPLE`. It prints a number, or `{"score": 0.8, "diagnostics": {"Error": "…"}}`. Higher is better.',
    ),
    timeoutSeconds,
    range,
    watch,
    workspaceCopy: z
      .boolean()
      .optional()
      .describe(
        "Run it in a temporary copy of the workspace, with the candidate written into its targets. It may then be a test command, scored by the share of tests passed.",
      ),
    concurrency: concurrencySchema.describe(
      "Calls run at once. By default 1, since many commands measure time.",
    ),
  }),
  z.strictObject({
    type: z.literal("speed").describe("Times a program, whose output must stay the same."),
    command: text.describe(
      "Runs the program, in a temporary copy of the workspace. The score is how many times as fast as the seed it runs, or 0 if it prints anything else.",
    ),
    timeoutSeconds,
    watch,
    concurrency: concurrencySchema.describe("Calls run at once. By default 1, since they slow each other."),
  }),
  z.strictObject({
    type: z.literal("worker").describe("Keeps a program alive that scores one candidate after another."),
    command: text.describe('Reads a line of JSON for each call, and prints a line such as `{"score": 0.8}`.'),
    timeoutSeconds,
    range,
    watch,
    concurrency: concurrencySchema.describe("How many are started. By default 1."),
  }),
  z.strictObject({
    type: z.literal("http").describe("Sends the candidate and the row to a service that scores them."),
    ...service,
    timeoutSeconds,
    range,
    watch,
    concurrency: concurrencySchema.describe("Calls run at once. By default 4."),
  }),
]);

export const outputCommandSchema = z.union([
  text,
  z.strictObject({
    command: text.describe("Gets a command evaluator's variables without the answer, and prints the output."),
    timeoutSeconds,
    watch,
    workspaceCopy: z
      .boolean()
      .optional()
      .describe(
        "Run it in a clean copy of the workspace that holds the candidate. That is the default where it is recorded, where only commands grade it, and with `graderFiles`, `commitColumn` or `fixtureColumn`.",
      ),
    stdin: z.boolean().optional().describe("Give it the row's input on its standard input."),
    worker: z
      .boolean()
      .optional()
      .describe('Keep it alive, as a worker that answers each line of JSON with `{"output": …}`.'),
  }),
  z.strictObject({ ...service, timeoutSeconds, watch }),
]);

export type EvaluatorSettings = z.infer<typeof evaluatorSchema>;
export type OutputCommandSettings = Exclude<z.infer<typeof outputCommandSchema>, string>;

/** Whether it scores what the task model or the output command made of the candidate. */
export function judgesOutput(settings: EvaluatorSettings): boolean {
  return settings.type === "checks" || (settings.type === "critic" && settings.judges !== "text");
}

/** Whether every call starts a program, which makes calls slow. */
export function startsProgram({ type }: EvaluatorSettings): boolean {
  return type === "command" || type === "speed";
}

/** Whether it can score the work of an output command. */
export function canGrade(settings: EvaluatorSettings): boolean {
  return settings.type === "critic" ? judgesOutput(settings) : settings.type !== "speed";
}
