import { Problem } from "../problem";
import type { Journal } from "../runs/journal";
import { isRemembered, savedTask } from "../tasks/run/savedTask";
import type { RawSettings, Task } from "../tasks/settings/readSettings";
import type { Surroundings } from "../tasks/surroundings";
import type { OptimizeFlags } from "./flags";
import { readSettingsFiles } from "./settingsFiles";
import { modelLookupFromFlags, namedTask, taskFromFlags } from "./taskFromFlags";
import { verbosely } from "./terminal";
import { readSeed, type GivenSeed } from "./textFiles";

export interface OpenTask extends GivenSeed {
  task: Task;
  surroundings: Surroundings;
}

/** The task that the flags and this folder's settings describe, with its seed read. */
export async function openTask(flags: OptimizeFlags, isScored = true): Promise<OpenTask> {
  const settings = await readSettingsFiles(process.cwd(), process.env);
  const task = taskFromFlags(flags, namedTask(flags, settings, process.env), isScored);
  return {
    task,
    ...(await readSeed(task.targets, flags.seed === "-")),
    surroundings: surroundingsOf(flags, settings),
  };
}

/** The task of a saved run, with the flags laid over it. Flags that give a task of their own take its place. */
export async function openTaskOf({ header }: Journal, flags: OptimizeFlags): Promise<OpenTask> {
  if (header.endpoint && flags.baseUrl === undefined)
    throw new Problem(
      "input",
      "This run's models were at a --base-url. Give it again: a saved run never chooses where requests go.",
    );
  if (
    (flags.task ?? flags.seed ?? flags.evaluator ?? flags.speed ?? flags.worker ?? flags.http) !==
      undefined &&
    !isRemembered(header, process.env)
  )
    return openTask(flags);
  const settings = await readSettingsFiles(process.cwd(), process.env);
  const task = taskFromFlags(flags, savedTask(header, settings, process.cwd(), process.env));
  return { task, ...(await readSeed(task.targets, false)), surroundings: surroundingsOf(flags, settings) };
}

function surroundingsOf(flags: OptimizeFlags, settings: RawSettings): Surroundings {
  const { env } = process;
  const models = {
    lookUp: modelLookupFromFlags(flags, settings, env),
    observed: flags.verbose ? verbosely : undefined,
  };
  return { folder: process.cwd(), env, models };
}

/** Aborts on Ctrl+C and its kin, so that the command can end in order. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
  return stop.signal;
}
