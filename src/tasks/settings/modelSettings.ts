import * as z from "zod";

const modelName = z.string().min(1).describe("`provider/name`, such as `openai/gpt-5` or `ollama/qwen3:4b`.");

export const modelSchema = z.union([
  modelName,
  z.strictObject({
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
  }),
]);

export type ModelSettings = z.infer<typeof modelSchema>;

export function nameOfModel(model: ModelSettings | undefined): string | undefined {
  return typeof model === "object" ? model.name : model;
}
