import type { Components } from "../engine/events";
import type { TaskRequest } from "../evaluators/checksEvaluator";
import { Problem } from "../problem";
import { settingsIn } from "../reflection/generationSettings";
import type { Seed, SeedComponent } from "./seed";

const PARAMETERS = [
  "temperature",
  "top_p",
  "top_k",
  "min_p",
  "frequency_penalty",
  "presence_penalty",
  "max_tokens",
];

/** How a candidate's components become one call of the task model. Throws if they can't. */
export function taskRequestOf({ components: all }: Seed): (components: Components) => TaskRequest {
  const refuse = (cause: string): Problem =>
    new Problem("input", cause, { action: "editSetting", path: ["gepa.tasks"] });
  const [schema, another] = all.filter(({ target }) => target?.outputSchema);
  const settings = all.filter(({ target }) => target?.ranges);
  const prompts = all.filter((component) => component !== schema && !settings.includes(component));
  const unknown = settings
    .flatMap(({ target }) => Object.keys(target?.ranges ?? {}))
    .find((name) => !PARAMETERS.includes(name));
  if (another)
    throw refuse("A model takes one output schema, and this task has two. Score it with a command instead.");
  if (prompts.length === 0) throw refuse("Checks run a prompt, and this task has none among its targets.");
  if (unknown !== undefined)
    throw refuse(`Checks can't send ${unknown} to a model. They can send ${PARAMETERS.join(", ")}.`);

  return (components) => {
    const textOf = ({ name }: SeedComponent): string => components[name] ?? "";
    const format = schema && textOf(schema).trim();
    return {
      prompt: prompts.map((prompt) => withPlaceholders(textOf(prompt), prompt.interpolations)).join("\n\n"),
      hasRoleLines: prompts.some(
        ({ target, isEncoded }) => !isEncoded && /\.prompty$/i.test(target?.file ?? ""),
      ),
      options: {
        sampling: Object.fromEntries(
          settings.flatMap((one) => Object.entries(settingsIn(textOf(one)) ?? {})),
        ),
        outputSchema: format ? (JSON.parse(format) as object) : undefined,
      },
    };
  };
}

/** The program would fill an interpolation, so a column or a variable must: `{user.name!r}` takes `user.name`. */
function withPlaceholders(text: string, interpolations: readonly string[]): string {
  return [...new Set(interpolations)]
    .filter((written) => !written.startsWith("\\"))
    .reduce((filled, written) => {
      const expression = written.replace(/^\$?\{\s*|\s*(?:![rsa])?(?::[^:?]*)?\}$/g, "");
      const name = expression.replace(/[^\p{L}\p{N}_.]+/gu, "_").replace(/^[^\p{L}]+|_+$/gu, "") || "value";
      return filled.replaceAll(written, `{{${name}}}`);
    }, text);
}
