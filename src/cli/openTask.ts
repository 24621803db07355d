import type { RawSettings, Task } from "../tasks/readSettings";
import type { Surroundings } from "../tasks/surroundings";
import type { OptimizeFlags } from "./flags";
import { readSettingsFiles } from "./settingsFiles";
import { modelLookupFromFlags, taskFromFlags } from "./taskFromFlags";
import { verbosely } from "./terminal";
import { readSeed, type GivenSeed } from "./textFiles";

export interface OpenTask extends GivenSeed {
  task: Task;
  surroundings: Surroundings;
}

/** The task that the flags and this folder's settings describe, with its seed read. */
export async function openTask(flags: OptimizeFlags, isScored = true): Promise<OpenTask> {
  const settings = await readSettingsFiles(process.cwd(), process.env);
  const task = taskFromFlags(flags, settings, process.env, isScored);
  return {
    task,
    ...(await readSeed(task.targets, flags.seed === "-")),
    surroundings: surroundingsOf(flags, settings),
  };
}

export function surroundingsOf(flags: OptimizeFlags, settings: RawSettings): Surroundings {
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
