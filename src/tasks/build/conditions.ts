import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { namesIn, scriptsIn } from "../../evaluators/commandWords";
import { SCORERS_VERSION } from "../../evaluators/scorer";
import { hashOf } from "../../hash";
import type { ConditionKey, Conditions } from "../../record/conditions";
import type { Components } from "../../record/events";
import type { Row } from "../../record/row";
import type { Task } from "../settings/readSettings";
import { steeringSettings } from "../settings/steeringSettings";
import type { LoadedTask } from "./loadTask";
import { columnsOf } from "./rowFiles";
import { outputCommandOf } from "./taskCommands";
import type { TaskEvaluator } from "./taskEvaluator";

/** The parts of a task that the conditions here stand for. Any other that could change a score is one by itself. */
const COUNTED_TOGETHER = [
  ...["name", "targets", "dataset", "valset", "testset", "mode", "evaluators", "outputCommand", "objectives"],
  ...["columns", "variables", "messages", "tools", "outputSchema", "taskModel", "criticModel", "objective"],
];
/** A larger file, such as a model's weights, is known by its size and time. */
const MOST_BYTES_HASHED = 50e6;

/** What a run's own scores depend on, beside `conditionsOf`. */
export function inputConditionsOf({ taskRows: { all, sealed } }: LoadedTask, seed: Components): Conditions {
  return {
    seed: hashOf(JSON.stringify(Object.entries(seed).map(([name, text]) => [name, text.trim() && text]))),
    ...rowConditionsOf(all),
    sealedRows: hashOfIds(sealed),
  };
}

export function rowConditionsOf(all: readonly Row[]): Conditions {
  const files = new Set(all.flatMap(({ file }) => file ?? []));
  return Object.fromEntries(
    [...files].map((file) => [`rows:${file}`, hashOfIds(all.filter((row) => row.file === file))]),
  );
}

export function hashOfIds(rows: readonly { id: string }[]): string {
  return hashOf(
    rows
      .map(({ id }) => id)
      .sort()
      .join(),
  );
}

/** Every file that a task is known to read. A command may read others. */
export function inputFilesOf({ task, folder, taskRows, built }: LoadedTask): string[] {
  const parts = [outputCommandOf(task), ...task.evaluators.map(({ settings }) => settings)];
  const commands = [
    task.validator,
    ...parts.map((one) => (one && "command" in one ? one.command : undefined)),
  ];
  const names = [
    ...Object.values(task.targets).map(({ file }) => file),
    ...taskRows.files,
    ...(built.requests?.files ?? []),
    ...commands.flatMap((command) => namesIn(command ?? "")),
    ...parts.flatMap((one) => (one && "watch" in one ? (one.watch ?? []) : [])),
    ...parts.map((one) => (one && "rubricFile" in one ? one.rubricFile : undefined)),
    task.tools,
    task.outputSchema,
  ];
  const isFile = (name: unknown): name is string =>
    typeof name === "string" && existsSync(resolve(folder, name)) && statSync(resolve(folder, name)).isFile();
  return [...new Set(names.filter(isFile))];
}

/** Everything but the seed and the rows. */
export async function conditionsOf(task: Task, built: TaskEvaluator, folder: string): Promise<Conditions> {
  const { evaluators, tools, outputSchema } = task;
  const others = Object.entries<unknown>({ ...task }).filter(
    ([name, value]) => value !== undefined && !(name in steeringSettings) && !COUNTED_TOGETHER.includes(name),
  );
  const output = outputCommandOf(task);
  const addresses = [built.taskModel, ...built.critics.values()].flatMap((model) => model?.address ?? []);
  const swap = built.programs.recording?.swap;
  if (swap) addresses.push(swap.endpoint.provider.baseUrl);
  const conditions: Conditions = {
    ...settingsConditionsOf(task),
    ...(built.requests && { taskModel: hash(task.taskModel), requestBuilder: built.requests.version }),
    // A program is told the task model's name, and may use it.
    ...(!built.requests &&
      [output, ...evaluators.map(({ settings }) => settings)].some((one) => one && "command" in one) && {
        programModel: hash(task.taskModel ?? null),
      }),
    ...(built.requests?.fileHash && { promptFile: built.requests.fileHash }),
    ...(built.critics.size > 0 && { critic: hash([...built.critics.keys(), task.objective]) }),
    ...(addresses.length > 0 && { endpoint: hash(addresses) }),
    scorers: [SCORERS_VERSION, ...built.combined.revisions].join(" "),
    // An output command and a critic are otherwise given every column.
    ...(built.feedbackColumn !== undefined &&
      (output !== undefined || built.critics.size > 0) && {
        "setting:columns.feedback": hash(built.feedbackColumn),
      }),
    ...(task.columns?.weight !== undefined && { "setting:columns.weight": hash(task.columns.weight) }),
    ...Object.fromEntries(others.map(([name, value]) => [`setting:${name}`, hash(value)])),
  } satisfies Partial<Record<ConditionKey, string>>;

  const files = [output, ...evaluators.map(({ settings }) => settings)].flatMap((one) => [
    ...(one && "command" in one ? scriptsIn(one.command) : []),
    ...(one && "watch" in one ? (one.watch ?? []) : []),
    ...(one && "rubricFile" in one ? [one.rubricFile] : []),
  ]);
  const targets = Object.values(task.targets).map(({ file }) => resolve(folder, file));
  for (const file of [...files, ...built.codeFiles, tools, outputSchema]) {
    if (typeof file !== "string" || targets.includes(resolve(folder, file))) continue;
    const content = await hashOfFile(resolve(folder, file));
    if (content) conditions[`file:${file}`] = content;
  }
  return conditions;
}

/** Those that the settings alone decide. */
export function settingsConditionsOf(task: Task): Record<"evaluator" | "request", string> {
  const { evaluators, messages, tools, outputSchema, variables = {}, objectives } = task;
  const output = outputCommandOf(task);
  return {
    evaluator: hash([evaluators.map(({ weight, settings }) => [weight, settings]), output, objectives]),
    request: hash([columnsOf(task), variables, messages, tools, outputSchema]),
  };
}

function hash(value: unknown): string {
  return hashOf(JSON.stringify(value, (key, inner: unknown) => (key === "concurrency" ? undefined : inner)));
}

export async function hashOfFile(path: string, mostBytes = MOST_BYTES_HASHED): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  if (stats.size > mostBytes) return hashOf(`${stats.size} ${stats.mtimeMs}`);
  const digest = createHash("sha256");
  // Line endings are left out, since git changes them from one machine to the next.
  for await (const chunk of createReadStream(path, "latin1") as AsyncIterable<string>)
    digest.update(chunk.replaceAll("\r", ""), "latin1");
  return digest.digest("hex").slice(0, 16);
}
