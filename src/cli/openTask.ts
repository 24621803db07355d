import { newestModelsAt } from "../models/offered";
import { Problem } from "../problem";
import type { Journal } from "../runs/journal";
import { KeptReplies } from "../runs/keptReplies";
import { withProjectModel } from "../tasks/promptfoo/projectModel";
import { isRemembered, savedTask } from "../tasks/run/savedTask";
import { nameOfModel } from "../tasks/settings/modelSettings";
import { readProviders, testsetsIn, type RawSettings, type Task } from "../tasks/settings/readSettings";
import type { Surroundings } from "../tasks/surroundings";
import type { OptimizeFlags } from "./flags";
import { approvalBy, withProject } from "./projectFlags";
import { followProxyVariables } from "./proxy";
import { readSettingsFiles } from "./settingsFiles";
import { modelLookupFromFlags, namedTask, taskFromFlags } from "./taskFromFlags";
import { tell, verbosely } from "./terminal";
import { readSeed, withoutLines, type GivenSeed } from "./textFiles";

export interface OpenTask extends GivenSeed {
  task: Task;
  surroundings: Surroundings;
}

/** The task that the flags and this folder's settings describe, with its seed read. */
export async function openTask(given: OptimizeFlags, isScored = true): Promise<OpenTask> {
  const settings = await readSettingsFiles(process.cwd(), process.env);
  const [flags, named] = await withProject(given, namedTask(given, settings, process.env), process.cwd());
  const surroundings = await surroundingsOf(flags, settings);
  const task = await withoutLines(
    taskFromFlags(await withEngineModel(flags, named, surroundings), named, isScored),
    named,
  );
  surroundings.approve = approvalBy(flags, task, named);
  return withModel(
    { task, ...(await readSeed(task.targets, flags.seed === "-")), surroundings },
    flags,
    settings,
  );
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
  const saved = savedTask(header, settings, process.cwd(), process.env);
  const surroundings = await surroundingsOf(flags, settings);
  const [rest, named] = await withProject(flags, saved, process.cwd());
  const task = taskFromFlags(await withEngineModel(rest, named, surroundings), named);
  surroundings.approve = approvalBy(flags, task, isRemembered(header, process.env) ? named : undefined);
  return withModel({ task, ...(await readSeed(task.targets, false)), surroundings }, flags, settings);
}

function withModel(opened: OpenTask, { baseUrl }: OptimizeFlags, settings: RawSettings): Promise<OpenTask> {
  return withProjectModel(opened, () =>
    baseUrl === undefined ? readProviders(settings, process.env) : undefined,
  );
}

/** `--engine openai` with no name takes the task's model at that endpoint, or else one that the endpoint lists. */
async function withEngineModel(
  flags: OptimizeFlags,
  named: Partial<Task>,
  { models }: Surroundings,
): Promise<OptimizeFlags> {
  if (flags.engine !== "openai" || flags.reflectionModel !== undefined) return flags;
  const own = nameOfModel(named.reflectionModel);
  if (own?.startsWith("openai/") || (own && flags.baseUrl !== undefined && !own.startsWith("claude-code/")))
    return flags;
  const { endpoint } = await models.lookUp("openai/any");
  const { strong } = await newestModelsAt(endpoint, new AbortController().signal);
  tell(`Reflecting with ${strong}. To choose another model, give --reflection-model.`);
  return { ...flags, reflectionModel: flags.baseUrl === undefined ? `openai/${strong}` : strong };
}

async function surroundingsOf(flags: OptimizeFlags, settings: RawSettings): Promise<Surroundings> {
  const { env } = process;
  await followProxyVariables(env);
  const models = {
    lookUp: modelLookupFromFlags(flags, settings, env),
    replies: KeptReplies.of(process.cwd(), env),
    observed: flags.verbose ? verbosely : undefined,
  };
  const outputs = [flags.output ?? [], flags.report ?? []].flat();
  return { folder: process.cwd(), env, models, testsets: testsetsIn(settings), outputs };
}

/** Aborts on Ctrl+C and its kin, so that the command can end in order. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
  return stop.signal;
}
