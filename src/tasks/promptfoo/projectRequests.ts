import { columnNames, withoutColumn } from "../../datasets/columns";
import { problemInRow } from "../../datasets/rowProblems";
import { hashOf } from "../../hash";
import type { CallOptions, Tool } from "../../models/chatModel";
import { messageOf, Problem, problemInSetting } from "../../problem";
import type { Components } from "../../record/events";
import type { Json, Row } from "../../record/row";
import { placeholdersIn } from "../../requests/placeholders";
import { DataTemplate, PromptfooPrompt } from "../../requests/promptfooPrompt";
import type { Requests } from "../build/requests";
import { columnsOf } from "../build/rowFiles";
import type { Seed } from "../build/seed";
import { nameOfModel } from "../settings/modelSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { heldPrompt } from "./heldPrompt";
import { cellsIn, chosenAmong, Project, type Cells } from "./project";
import { knownProviderOf, parametersOf, providersOf } from "./providers";

/** Raise it if a project's request could change. */
const VERSION = "promptfoo.1";
const DECIDED_BY_THE_PROJECT = ["messages", "template", "tools", "outputSchema"] as const;
/** promptfoo fills these itself. */
const NOT_FILLED = { env: "the environment", _conversation: "earlier tests" };
const REMEMBERED_CANDIDATES = 16;

/** What promptfoo would send for a task's prompt and provider. Throws if the seed and some row make no request. */
export async function projectRequestsOf(
  task: Task,
  choice: NonNullable<Task["promptfoo"]>,
  seed: Seed,
  rows: readonly Row[],
  { folder, env }: Surroundings,
): Promise<Requests> {
  for (const key of DECIDED_BY_THE_PROJECT.filter((key) => task[key] !== undefined))
    throw problemInSetting(["gepa.tasks", task.name ?? "", key], "the promptfoo project decides this.");
  const project = await Project.open(folder, choice.config);
  const warnings = task.dataset === choice.config ? await project.checkTests() : [];
  const { prompt, rawWith } = await heldPrompt(project, seed, folder, choice.prompt);
  const parameters = await sentBeside(project, task, prompt.config ?? {}, env, warnings);

  const prompts = new Map<string, PromptfooPrompt>();
  // A config is parsed to find a candidate in it, which is too slow for each call.
  const promptOf = (components: Components): PromptfooPrompt => {
    const key = JSON.stringify(components);
    const known = prompts.get(key) ?? new PromptfooPrompt(rawWith(components));
    if (prompts.size >= REMEMBERED_CANDIDATES) prompts.clear();
    prompts.set(key, known);
    return known;
  };
  const { expected } = columnsOf(task);
  const varsOf = (row: Row): Cells => varsFor(task, row);
  const [own, settings] = readable(
    project,
    () => [promptOf(seed.texts), new DataTemplate(parameters)] as const,
  );
  const optionsFor = (row: Row): CallOptions => optionsOf(cellsIn(settings.render(varsOf(row))), project);
  const names = [...new Set([...own.names, ...settings.names])];
  const columns = columnNames(rows).filter((name) => name !== expected && name !== "checks");
  const isFilled = (name: string): boolean =>
    [...columns, ...Object.keys(task.variables ?? {})].includes(name);
  for (const [name, source] of Object.entries(NOT_FILLED).filter(
    ([name]) => names.includes(name) && !isFilled(name),
  ))
    throw project.refusal(`{{${name}}} is not filled from ${source}.`);
  if (names.includes(expected))
    throw project.refusal(
      `{{${expected}}} would show the model the answer. The expected column never fills a prompt.`,
    );
  for (const row of rows) {
    try {
      own.messagesFor(varsOf(row));
      optionsFor(row);
    } catch (error) {
      if (error instanceof Problem) throw error;
      throw problemInRow(row, `the prompt can't be rendered with this row: ${messageOf(error)}.`);
    }
  }

  const sentColumns = columnsSentBy(own, settings, task, rows);
  // A variable may be meant for an assertion.
  const written = JSON.stringify(rows.map(({ value }) => value));
  const named = new Set(placeholdersIn(written, () => false).map(({ name }) => name));
  const unsent = columns.filter((name) => !sentColumns.includes(name) && !named.has(name));
  const unfilled = names.filter((name) => !isFilled(name)).map((name) => `{{${name}}}`);
  if (unfilled.length > 0)
    warnings.push(`No test fills ${unfilled.join(", ")}, so the template finds nothing there.`);
  if (unsent.length > 0)
    warnings.push(
      `The prompt takes none of these variables, so the model never sees them: ${unsent.join(", ")}.`,
    );
  const marks = Object.fromEntries(Object.keys(seed.texts).map((name) => [name, name]));
  return {
    for: (components, row) => ({
      messages: promptOf(components).messagesFor(varsOf(row)),
      options: optionsFor(row),
    }),
    unfilled: (components) => ({
      messages: promptOf(components).unfilledMessages,
      options: optionsOf(parameters, project),
    }),
    textFor: (components, row) => promptOf(components).textFor(varsOf(row)),
    faultOf: (components) => {
      try {
        const proposed = promptOf(components);
        const [lost] = own.names.filter((name) => !proposed.names.includes(name));
        const [invented] = proposed.names.filter((name) => !own.names.includes(name) && !isFilled(name));
        if (lost ?? invented)
          return `The proposal ${lost ? "lost" : "invented"} the placeholder {{${lost ?? invented ?? ""}}}.`;
        for (const row of rows) proposed.messagesFor(varsOf(row));
        return undefined;
      } catch (error) {
        return `The proposal is not a valid template: ${messageOf(error).replace(/\.$/, "")}.`;
      }
    },
    isFilled,
    sentColumns,
    warnings,
    version: VERSION,
    fileHash: hashOf(JSON.stringify([rawWith(marks), parameters])),
    files: [...project.files],
  };
}

/** The `sentColumns` of those requests, which the split needs before they are built. */
export async function projectColumnsSent(
  task: Task,
  choice: NonNullable<Task["promptfoo"]>,
  seed: Seed,
  rows: readonly Row[],
  folder: string,
): Promise<string[]> {
  const project = await Project.open(folder, choice.config);
  const { prompt, rawWith } = await heldPrompt(project, seed, folder, choice.prompt);
  // The environment gives only numbers, which name no variable.
  const parameters = await sentBeside(project, task, prompt.config ?? {}, {}, []);
  return readable(project, () =>
    columnsSentBy(new PromptfooPrompt(rawWith(seed.texts)), new DataTemplate(parameters), task, rows),
  );
}

function columnsSentBy(
  prompt: PromptfooPrompt,
  settings: DataTemplate,
  task: Task,
  rows: readonly Row[],
): string[] {
  const names = [...prompt.names, ...rows.flatMap((row) => prompt.namesSent(varsFor(task, row)))];
  const columns = columnNames(rows).filter((name) => name !== columnsOf(task).expected && name !== "checks");
  return [...new Set([...names, ...settings.names])].filter((name) => columns.includes(name));
}

function varsFor(task: Task, row: Row): Cells {
  const { value } = withoutColumn(withoutColumn(row, columnsOf(task).expected), "checks");
  return { ...task.variables, ...cellsIn(value) };
}

async function sentBeside(
  project: Project,
  { promptfoo, taskModel }: Task,
  ofPrompt: Cells,
  env: NodeJS.ProcessEnv,
  warnings: string[],
): Promise<Cells> {
  const all = await providersOf(project);
  if (all.length === 0) return {};
  const provider = chosenAmong(all, promptfoo?.provider, "provider", project);
  if (provider.options.transform) throw project.refusal("a provider's transform is not supported.");
  project.checkVariables(provider.options.env);
  const known = knownProviderOf(provider);
  if (!known) {
    warnings.push(
      `The task model stands in for ${provider.id}, and is sent none of that provider's settings.`,
    );
    return {};
  }
  const config = { ...cellsIn(provider.options.config), ...cellsIn(await project.resolved(ofPrompt)) };
  const parameters = parametersOf(project, known, config, nameOfModel(taskModel) ?? known.model, env);
  const [, link] = /"(file:\/\/[^"]*)"/.exec(JSON.stringify(parameters)) ?? [];
  if (link) throw project.refusal(`the provider's ${link} is not JSON or YAML, so it is not read.`);
  return parameters;
}

function optionsOf({ tools, ...sampling }: Cells, project: Project): CallOptions {
  const toolOf = (written: Json): Tool => {
    const { type, ...flat } = cellsIn(written);
    const { input_schema: schema, ...tool } = flat.function ? cellsIn(flat.function) : flat;
    if ((type ?? "function") !== "function" || typeof tool.name !== "string")
      throw project.refusal(
        `the provider's tool ${JSON.stringify(type ?? written)} is no function, and is not supported.`,
      );
    return { ...tool, name: tool.name, ...(schema && { parameters: cellsIn(schema) }) };
  };
  const listed = [tools ?? []].flat(2);
  return { sampling, ...(listed.length > 0 && { tools: listed.map(toolOf) }) };
}

function readable<T>(project: Project, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw project.refusal(`its prompt or provider can't be read as a template: ${messageOf(error)}.`);
  }
}
