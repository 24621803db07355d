import { randomInt, randomUUID } from "node:crypto";
import { hashOf } from "../../hash";
import type { LedgerOptions } from "../../ledger/ledger";
import { Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import type { RunHeader } from "../../runs/header";
import { Journal } from "../../runs/journal";
import { keepOutOfGit } from "../../runs/keepOutOfGit";
import { inputFilesOf } from "../build/conditions";
import type { Seed } from "../build/seed";
import { commitOf } from "../compare/git";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { readyRun, type RunOptions, type StartedRun } from "./readyRun";
import { isPlainData, rememberTask } from "./savedTask";

export interface PreparedRun {
  header: RunHeader;
  /** Where it already is, if it is being resumed. */
  folder?: string;
  /** Opens the journal at once, so that a view can follow the run from its first event. */
  start(runFolder: string, onEvent: Required<LedgerOptions>["onEvent"]): Promise<StartedRun>;
}

/** Builds a run from a task, and finds every fault that can be found without spending. */
export async function prepareRun(
  task: Task,
  seed: Seed,
  surroundings: Surroundings,
  options: RunOptions,
): Promise<PreparedRun> {
  if (emptyIn(seed.texts).length > 0 && task.objective === undefined) {
    throw new Problem("input", "There is no seed, so an objective is needed to draft one from.", {
      action: "editSetting",
      path: ["gepa.tasks", task.name ?? ""],
    });
  }
  const { scored, isFromFlags = false, baseUrl } = options;
  const { loaded, reflectionModel, conditions, ...ready } = await readyRun(
    task,
    seed,
    surroundings,
    options,
    !scored,
  );
  const { taskRows, built, warnings } = loaded;
  const id = randomUUID();
  const header: RunHeader = {
    id,
    task: task.name,
    objective: task.objective,
    aim: options.aim,
    targets: seed.targets,
    taskModel: built.taskModel?.name,
    reflectionModel,
    conditions,
    inputs: inputFilesOf(loaded),
    endpoint: baseUrl && hashOf(baseUrl),
    randomSeed: task.randomSeed ?? randomInt(2 ** 31),
    split: taskRows.sealed.length > 0 ? taskRows.split?.name : undefined,
    definition: isFromFlags && isPlainData(task) ? task : undefined,
    flags: options.flags,
    commit: await commitOf(seed, surroundings.folder),
  };
  return {
    header,
    start: (runFolder, onEvent) => {
      keepOutOfGit(surroundings.folder, runFolder);
      taskRows.saveSplit();
      const warning = rememberTask(id, task, !isFromFlags, surroundings.env);
      if (warning && !isPlainData(task)) warnings.push(warning);
      return Promise.resolve(ready.launch(Journal.create(runFolder, header), { ...scored, onEvent }));
    },
  };
}
