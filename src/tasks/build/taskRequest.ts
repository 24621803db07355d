import * as z from "zod";
import { messagesSchema, type CallOptions, type Message, type Tool } from "../../models/chatModel";
import { Problem, problemInFile, problemInSetting } from "../../problem";
import type { Components } from "../../record/events";
import { settingsIn } from "../../reflection/guards/generationSettings";
import { ROLE_LINE } from "../../targets/keptParts";
import { isRecord, parsedJson } from "../../text/json";
import { fillPlaceholders, placeholdersIn } from "../../text/placeholders";
import type { Task } from "../settings/readSettings";
import type { Seed, SeedComponent } from "./seed";
import { readTaskFile } from "./taskFiles";

/** Raise it whenever the same candidate and row could make another request, so that old and new scores are never mixed. */
export const REQUEST_BUILDER_VERSION = "1";

export interface TaskRequest {
  /** Its placeholders are yet to be filled from a row. */
  prompt: string | Message[];
  options: CallOptions;
}

const PARAMETERS = [
  "temperature",
  "top_p",
  "top_k",
  "min_p",
  "frequency_penalty",
  "presence_penalty",
  "max_tokens",
];

/** OpenAI wraps a tool in `function`, and Anthropic calls its parameters `input_schema`. */
const toolSchema = z
  .preprocess(
    (tool) => (isRecord(tool) && isRecord(tool.function) ? tool.function : tool),
    z.object({
      name: z.string().min(1),
      description: z.string().optional(),
      parameters: z.record(z.string(), z.unknown()).optional(),
      input_schema: z.record(z.string(), z.unknown()).optional(),
    }),
  )
  .transform(({ input_schema: schema, ...tool }): Tool => ({
    ...tool,
    parameters: tool.parameters ?? schema,
  }));

/** The path of a message's text in a `.prompt.yml`, or in a list of messages. */
const IN_MESSAGES = /^(?:messages\.)?(\d+)\.content$/;

/** How a candidate's components become one call of the task model. Throws if they can't. */
export async function taskRequestOf(
  task: Task,
  seed: Seed,
  folder: string,
): Promise<(components: Components) => TaskRequest> {
  const all = seed.components;
  const refuse = (cause: string): Problem =>
    new Problem("input", cause, { action: "editSetting", path: ["gepa.tasks"] });
  const [schema, another] = all.filter(({ target }) => target?.outputSchema);
  const settings = all.filter(({ target }) => target?.ranges);
  const inTools = all.filter(({ target }) => target !== undefined && target.file === task.tools);
  const prompts = all.filter((one) => one !== schema && !settings.includes(one) && !inTools.includes(one));
  const unknown = settings
    .flatMap(({ target }) => Object.keys(target?.ranges ?? {}))
    .find((name) => !PARAMETERS.includes(name));
  if (another)
    throw refuse("A model takes one output schema, and this task has two. Score it with a command instead.");
  if (prompts.length === 0 && !task.messages)
    throw refuse("Checks run a prompt, and this task has none among its targets or in its messages.");
  if (unknown !== undefined)
    throw refuse(`Checks can't send ${unknown} to a model. They can send ${PARAMETERS.join(", ")}.`);

  const promptOf = await promptMakerOf(task, seed, prompts);
  const fixedSchema = await jsonSetting(task.outputSchema, folder);
  const fixedTools = toolsIn(await jsonSetting(task.tools, folder), task);
  return (components) => {
    const textOf = ({ name }: SeedComponent): string => components[name] ?? "";
    const format = schema && textOf(schema).trim();
    const toolFile = inTools[0]?.target && seed.filesWith(components).get(inTools[0].target.file);
    return {
      prompt: promptOf(prompts.map((prompt) => withPlaceholders(textOf(prompt), prompt.interpolations))),
      options: {
        sampling: Object.fromEntries(
          settings.flatMap((one) => Object.entries(settingsIn(textOf(one)) ?? {})),
        ),
        outputSchema: (format ? JSON.parse(format) : fixedSchema) as object | undefined,
        tools: toolFile ? toolsIn(parsedJson(toolFile), task) : fixedTools,
      },
    };
  };
}

/** Its result takes a text for each of `prompts`. */
async function promptMakerOf(
  task: Task,
  seed: Seed,
  prompts: readonly SeedComponent[],
): Promise<(texts: string[]) => string | Message[]> {
  const { messages } = task;
  const names = prompts.map(({ name }) => name);
  if (messages) {
    const used = messages.flatMap(({ content }) =>
      placeholdersIn(content, () => false).map(({ name }) => name),
    );
    const unused = names.find((name) => !used.includes(name));
    if (unused !== undefined)
      throw problemInSetting(["gepa.tasks", task.name ?? "", "messages"], `no message has {{${unused}}}.`);
    return (texts) =>
      messages.map(({ role, content }) => ({
        role,
        content: fillPlaceholders(content, (name) => texts[names.indexOf(name)]),
      }));
  }
  const around = await messagesAround(seed, prompts);
  if (around) {
    const places = prompts.map(({ target }) => Number(IN_MESSAGES.exec(target?.name ?? "")?.[1]));
    return (texts) =>
      around.map(({ role, content }, at) => ({ role, content: texts[places.indexOf(at)] ?? content }));
  }
  const isPrompty = prompts.some(
    ({ target, isEncoded }) => !isEncoded && /\.prompty$/i.test(target?.file ?? ""),
  );
  return (texts) => (isPrompty ? messagesIn(texts.join("\n\n")) : texts.join("\n\n"));
}

/** The whole list, if every prompt is a message of one. */
async function messagesAround(seed: Seed, prompts: readonly SeedComponent[]): Promise<Message[] | undefined> {
  const file = prompts[0]?.target?.file ?? "";
  const areMessages = prompts.every(
    ({ target }) => target?.file === file && IN_MESSAGES.test(target.name ?? ""),
  );
  if (!areMessages || !/\.(?:json|ya?ml)$/i.test(file)) return undefined;
  const { YamlText } = await import("../../datasets/yamlText");
  const [root] = new YamlText({ file, text: seed.filesWith({}).get(file) ?? "" }).documents;
  return messagesSchema.safeParse(isRecord(root) ? root.messages : root).data;
}

/** A line such as `user:` starts a message. */
function messagesIn(prompt: string): string | Message[] {
  const [opening = "", ...parts] = prompt.split(ROLE_LINE);
  if (parts.length === 0) return prompt;
  return ["system", opening, ...parts].flatMap((name, at, all) => {
    const role = (["user", "assistant"] as const).find((one) => one === name.toLowerCase()) ?? "system";
    const content = all[at + 1]?.trim();
    return at % 2 === 0 && content ? { role, content } : [];
  });
}

/** A setting that is the value itself, or names a file of JSON. */
async function jsonSetting(setting: string | object | undefined, folder: string): Promise<unknown> {
  if (typeof setting !== "string") return setting;
  const value = parsedJson(await readTaskFile(folder, setting));
  if (typeof value !== "object" || value === null)
    throw problemInFile(setting, undefined, "this is not valid JSON.");
  return value;
}

function toolsIn(value: unknown, { name = "" }: Task): Tool[] | undefined {
  if (value === undefined) return undefined;
  const { data } = z
    .array(toolSchema)
    .min(1)
    .safeParse(isRecord(value) ? value.tools : value);
  if (!data)
    throw problemInSetting(["gepa.tasks", name, "tools"], "it must be a list of tools, each with a name.");
  return data;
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
