import { dirname, join } from "node:path";
import * as z from "zod";
import { conversationColumnOf, valueAt } from "../../datasets/columns";
import { problemInRow } from "../../datasets/rowProblems";
import type { CallOptions, Message, Tool } from "../../models/chatModel";
import { Problem, problemInFile, problemInSetting } from "../../problem";
import type { Components } from "../../record/events";
import type { Row } from "../../record/row";
import { settingsIn } from "../../reflection/guards/generationSettings";
import { loadSyntax, syntaxNameOf } from "../../requests/chooseSyntax";
import type { PromptFile } from "../../requests/promptFiles";
import { textOfPrompt, type Prompt, type PromptFormat } from "../../requests/promptTemplate";
import { isChatFile } from "../../targets/fileKinds";
import { isRecord, parsedJson } from "../../text/json";
import { fillPlaceholders, placeholdersIn } from "../../requests/placeholders";
import type { Task } from "../settings/readSettings";
import type { Seed, SeedComponent } from "./seed";
import { expressionsOf, rolesOf, sentTextOf } from "./sentText";
import { readTaskFile } from "./taskFiles";

export interface TaskRequest {
  /** Its placeholders are yet to be filled from a row. */
  prompt: Prompt;
  options: CallOptions;
}

export interface RequestMaker {
  requestOf: (components: Components) => TaskRequest;
  format: PromptFormat;
  file: PromptFile;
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
      description: z.string().nullish(),
      strict: z.boolean().nullish(),
      parameters: z.record(z.string(), z.unknown()).optional(),
      input_schema: z.record(z.string(), z.unknown()).optional(),
    }),
  )
  .transform(({ name, description, parameters, input_schema: schema, strict }): Tool => ({
    name,
    ...(typeof description === "string" && { description }),
    parameters: parameters ?? schema,
    ...(typeof strict === "boolean" && { strict }),
  }));

/** The path of a message's text in a `.prompt.yml`, or in a list of messages. */
const IN_MESSAGES = /^(?:messages\.)?(\d+)\.content$/;

/** How a candidate's components become one call of the task model. Throws if they can't. */
export async function taskRequestOf(task: Task, seed: Seed, folder: string): Promise<RequestMaker> {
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

  const file = await promptFileOf(task, seed, prompts, folder);
  const promptOf = promptMakerOf(task, prompts, file);
  const fixedSchema = await jsonSetting(task.outputSchema, folder);
  const fixedTools = toolsIn(await jsonSetting(task.tools, folder), task) ?? file.tools;
  const requestOf = (components: Components): TaskRequest => {
    const textOf = ({ name }: SeedComponent): string => components[name] ?? "";
    const format = schema && textOf(schema).trim();
    const toolFile = inTools[0]?.target && seed.filesWith(components).get(inTools[0].target.file);
    return {
      prompt: promptOf(prompts.map((prompt) => sentTextOf(prompt, textOf(prompt)))),
      options: {
        sampling: {
          ...file.parameters,
          ...Object.fromEntries(settings.flatMap((one) => Object.entries(settingsIn(textOf(one)) ?? {}))),
        },
        outputSchema: (format ? JSON.parse(format) : fixedSchema) as object | undefined,
        tools: toolFile ? toolsIn(parsedJson(toolFile), task) : fixedTools,
        api: file.api,
      },
    };
  };
  const { prompt, options } = requestOf(seed.texts);
  const where = prompts[0]?.target?.file ?? "";
  for (const setting of ["tools", "outputSchema"] as const)
    if (file.unmet?.[setting] && !options[setting])
      throw problemInFile(
        where,
        undefined,
        `its ${file.unmet[setting]} can't be sent as written there. Give them in the task's ${setting}.`,
      );
  const syntax = await loadSyntax(task.template ?? file.syntax ?? syntaxNameOf(where, textOfPrompt(prompt)));
  return { requestOf, file, format: { ...file, syntax, expressions: expressionsOf(prompts) } };
}

/** Its result takes a text for each of `prompts`. */
function promptMakerOf(
  task: Task,
  prompts: readonly SeedComponent[],
  file: PromptFile,
): (texts: string[]) => Prompt {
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
  const around = file.messages;
  const roles = around ? undefined : rolesOf(prompts);
  if (roles) return (texts) => roles.map((role, at) => ({ role, content: texts[at] ?? "" }));
  if (!around) return (texts) => texts.join("\n\n");
  const places = prompts.map((prompt) => placeAmong(around, prompt));
  return (texts) =>
    around.map((message, at) => ({ ...message, content: texts[places.indexOf(at)] ?? message.content }));
}

/** What the file says, if every prompt is a part of the one request that it describes. */
async function promptFileOf(
  task: Task,
  seed: Seed,
  prompts: readonly SeedComponent[],
  folder: string,
): Promise<PromptFile> {
  const file = prompts[0]?.target?.file ?? "";
  if (task.messages || prompts.some(({ target }) => target?.file !== file)) return {};
  const source = seed.filesWith({}).get(file) ?? "";
  if (/\.prompty$/i.test(file) && prompts.some(({ isEncoded }) => !isEncoded)) {
    const { promptyOf } = await import("../../requests/prompty");
    return promptyOf(file, source, (name) => readTaskFile(folder, join(dirname(file), name)));
  }
  const isMessage = ({ target, isEncoded }: SeedComponent): boolean =>
    isEncoded &&
    (target?.name === undefined ? !target?.literal && isChatFile(file) : IN_MESSAGES.test(target.name));
  if (!prompts.every(isMessage) || !/\.(?:json|ya?ml)$/i.test(file)) return {};
  return (await import("../../requests/promptFiles")).chatFileOf(file, source);
}

/** A `.prompt.yml` that is named whole stands for its system message, or else its first. */
function placeAmong(messages: readonly Message[], { target }: SeedComponent): number {
  const named = IN_MESSAGES.exec(target?.name ?? "")?.[1];
  return named
    ? Number(named)
    : Math.max(
        0,
        messages.findIndex(({ role }) => role === "system"),
      );
}

/** A setting that is the value itself, or names a file of JSON. */
async function jsonSetting(setting: string | object | undefined, folder: string): Promise<unknown> {
  if (typeof setting !== "string") return setting;
  const value = parsedJson(await readTaskFile(folder, setting));
  if (typeof value !== "object" || value === null)
    throw problemInFile(setting, undefined, "this is not valid JSON.");
  return value;
}

/** The tools that a logged conversation was offered. */
export function toolsOfRow(row: Row): Tool[] | undefined {
  const cell = conversationColumnOf(row) === undefined ? undefined : valueAt(row.value, "tools");
  if (cell === undefined) return undefined;
  const { data } = z.array(toolSchema).safeParse(typeof cell === "string" ? parsedJson(cell) : cell);
  if (!data) throw problemInRow(row, '"tools" must be a list of tools, each with a name.');
  return data.length > 0 ? data : undefined;
}

/** Undefined unless it is a list of tools, or has one as its `tools`. */
export function toolsOf(value: unknown): Tool[] | undefined {
  return z
    .array(toolSchema)
    .min(1)
    .safeParse(isRecord(value) ? value.tools : value).data;
}

function toolsIn(value: unknown, { name = "" }: Task): Tool[] | undefined {
  if (value === undefined) return undefined;
  const data = toolsOf(value);
  if (!data)
    throw problemInSetting(["gepa.tasks", name, "tools"], "it must be a list of tools, each with a name.");
  return data;
}
