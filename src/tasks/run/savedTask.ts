import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod";
import { isInside } from "../../paths";
import { Problem } from "../../problem";
import { replaceFile } from "../../replaceFile";
import { migratedTask } from "../../runs/formats";
import type { RunHeader } from "../../runs/header";
import { targetSchema } from "../../targets/target";
import { parsedJson } from "../../text/json";
import { evaluatorSchema } from "../settings/evaluatorSettings";
import { readTask, type RawSettings, type Task } from "../settings/readSettings";
import { taskSchema } from "../settings/schema";

// A run's folder may come from anyone, and a command may hold a secret. So the commands of a run are remembered
// in its user's own folder, and only a task that is plain data is written into the journal.

const definitionSchema = taskSchema.omit({ target: true, targets: true, evaluator: true }).extend({
  name: z.string().optional(),
  targets: z.record(z.string(), targetSchema),
  evaluators: z
    .array(z.object({ name: z.string(), weight: z.number().positive(), settings: evaluatorSchema }))
    .min(1),
});

/** No `task` means that it is the one in the settings. */
const noteSchema = z.object({
  name: z.string().optional(),
  task: z.preprocess(migratedTask, definitionSchema.optional()).optional(),
});

export function isPlainData({ evaluators, outputCommand, validator, research, promptfoo }: Task): boolean {
  const areData = evaluators.every(({ settings: { type } }) => type === "checks" || type === "critic");
  return areData && !research && (outputCommand ?? validator ?? promptfoo) === undefined;
}

/** @returns a warning, if the user's folder can't be written */
export function rememberTask(
  runId: string,
  task: Task,
  isAsInSettings: boolean,
  env: NodeJS.ProcessEnv,
): string | undefined {
  try {
    replaceFile(notePath(runId, env), JSON.stringify(isAsInSettings ? { name: task.name } : { task }), 0o600);
    return undefined;
  } catch {
    return `${notePath(runId, env)} can't be written, so resuming this run will need its flags again.`;
  }
}

/**
 * The task that a saved run was made for.
 * @param asksFirst the caller shows every command to the user before it runs
 */
export function savedTask(
  header: RunHeader,
  settings: RawSettings,
  folder: string,
  env: NodeJS.ProcessEnv,
  asksFirst = false,
): Task {
  const note = noteOn(header, env);
  if (note?.task) return note.task;
  const named = (name: string): Task => ({ ...readTask(settings, name, env), ...header.aim });
  if (note?.name !== undefined) return named(note.name);

  const written = definitionSchema.safeParse(header.definition).data;
  const task = written ?? (header.task === undefined ? undefined : named(header.task));
  if (task && (isPlainData(task) || (asksFirst && !written))) {
    const files = [
      task.dataset,
      task.valset,
      task.testset,
      ...Object.values(task.targets).map(({ file }) => file),
    ];
    if (!written || files.every((file) => file === undefined || isInside(folder, resolve(folder, file))))
      return task;
  }
  const how =
    header.task === undefined ? "Give its flags again." : `Give --task ${header.task} to approve that task.`;
  throw new Problem(
    "input",
    `This run was not started by this user here, so it can't choose a command, an address or a file outside this folder. ${how}`,
  );
}

export function isRemembered(header: RunHeader, env: NodeJS.ProcessEnv): boolean {
  return noteOn(header, env) !== undefined;
}

function noteOn({ id }: RunHeader, env: NodeJS.ProcessEnv): z.infer<typeof noteSchema> | undefined {
  const path = id && notePath(id, env);
  return path && existsSync(path)
    ? noteSchema.safeParse(parsedJson(readFileSync(path, "utf8"))).data
    : undefined;
}

function notePath(runId: string, env: NodeJS.ProcessEnv): string {
  return join(
    env.XDG_STATE_HOME ?? env.LOCALAPPDATA ?? join(homedir(), ".local", "state"),
    "gepa",
    `${runId}.json`,
  );
}
