import * as z from "zod";
import { CAP_NAMES } from "../../models/parameters";

const modelName = z
  .string()
  .min(1)
  .describe("`provider/name`. **GEPA: Choose Models…** lists the names that a provider offers.");

/** The task and its rows decide these. */
const NOT_PARAMETERS = ["model", "messages", "input"];

const modelObject = z.strictObject({
  name: modelName,
  temperature: z
    .number()
    .min(0)
    .max(2)
    .optional()
    .describe("Sent only if set, except that a local model reflects at 0.7 and judges at 0."),
  maxOutputTokens: z.int().positive().optional().describe("The longest reply, reasoning included."),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe("How long it may be silent. By default 290, and 900 for Claude Code."),
  parameters: z
    .record(z.string(), z.unknown())
    .refine((all) => !NOT_PARAMETERS.some((name) => name in all), {
      error: `none of these can be a parameter: ${NOT_PARAMETERS.join(", ")}`,
    })
    .refine((all) => CAP_NAMES.every((name) => Number.isInteger(all[name] ?? 0)), {
      error: "a cap on the reply's tokens must be a whole number",
    })
    .optional()
    .describe("Sent with each request as they are, such as `reasoning_effort`, `top_p` or `seed`."),
  api: z
    .enum(["chat", "responses"])
    .optional()
    .describe("By default chat completions, unless the endpoint asks for the Responses API."),
});

export const modelSchema = z.union([modelName, modelObject]);

/** A shared task can say how its prompt is run, and leave the model to each user. */
export const taskModelSchema = z.union([modelName, modelObject.partial({ name: true })]);

export type ModelSettings = z.infer<typeof taskModelSchema>;

/** The same settings for the model of this name, if one is given. */
export function renamed<Model extends ModelSettings>(
  model: Model | undefined,
  name: string | undefined,
): Model | string | undefined {
  if (name === undefined || typeof model !== "object") return name ?? model;
  // The name comes first, as when settings are read, since a run's conditions hash them as written.
  return Object.assign({ name }, model, { name });
}

/** A model given by its name alone runs with the settings of the one that it replaces, but for that one's API. */
export function withModelReplaced(model: ModelSettings | undefined, by: ModelSettings): ModelSettings {
  if (typeof by === "object" || typeof model !== "object") return by;
  return renamed(by === model.name ? model : { ...model, api: undefined }, by) ?? by;
}

export function nameOfModel(model: ModelSettings | undefined): string | undefined {
  return typeof model === "object" ? model.name : model;
}
