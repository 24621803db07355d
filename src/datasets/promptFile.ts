import * as z from "zod";
import type { Json } from "../record/row";

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const evaluatorSchema = z.object({
  name: text.optional(),
  uses: z.string().optional(),
  string: z.partialRecord(z.enum(["equals", "contains", "startsWith", "endsWith"]), text).optional(),
  llm: z
    .object({
      systemPrompt: z.string().optional(),
      prompt: z.string(),
      choices: z.array(z.object({ choice: text, score: z.coerce.number() })).min(1),
    })
    .optional(),
});

/** The evaluators of a GitHub `.prompt.yml`, as checks. */
export function promptFileChecks(evaluators: Json | undefined): Json[] {
  return (Array.isArray(evaluators) ? evaluators : []).flatMap((given, at): Json[] => {
    const { name, uses, string = {}, llm } = evaluatorSchema.safeParse(given).data ?? {};
    const named: Record<string, Json> = name ? { objective: name } : {};
    // There, only equals minds the case.
    const checks: Json[] = Object.entries(string).map(([type, value]) => ({
      type,
      value,
      ...named,
      ...(type !== "equals" && { ignoreCase: true }),
    }));
    if (llm) checks.push({ type: "critic", value: rubricOf(llm), ...named });
    return checks.length > 0
      ? checks
      : [{ type: "unsupported", name: uses ?? name ?? `evaluator ${at + 1}` }];
  });
}

function rubricOf({
  systemPrompt = "",
  prompt,
  choices,
}: NonNullable<z.infer<typeof evaluatorSchema>["llm"]>): string {
  const top = Math.max(1, ...choices.map(({ score }) => score));
  const scores = choices.map(({ choice, score }) => `${Number((score / top).toFixed(2))} for "${choice}"`);
  const question = `${systemPrompt}\n${prompt}`.replace(/\{\{\s*completion\s*\}\}/g, "(the output)").trim();
  return `${question}\nThe score is ${scores.join(", ")}.`;
}
