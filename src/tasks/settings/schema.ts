import * as z from "zod";
import { providerSchema } from "../../models/providers";
import { evaluatorSchema } from "./evaluatorSettings";
import { scoredSettings } from "./scoredSettings";
import { steeringSettings } from "./steeringSettings";

// The manifest's settings and docs/settings.md are generated from this schema: run `npm run generate`.

export const taskSchema = z.strictObject({ ...scoredSettings, ...steeringSettings });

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
  "gepa.criticModel": z
    .string()
    .describe(
      "The model that scores by a rubric, as `provider/name`. If empty, the variable `GEPA_CRITIC_MODEL`, or else the reflection model.",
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
      "More OpenAI-compatible endpoints, and changes to the built-in providers. Read from user settings only.",
    ),
});

export type SettingName = keyof z.infer<typeof settingsSchema>;
export type TaskSettings = z.infer<typeof taskSchema>;
