import { Problem } from "../problem";
import { isPromptfooConfig } from "../targets/fileKinds";
import { targetOf } from "../targets/target";
import { ONLY_COMPONENT } from "../tasks/build/seed";
import type { Task } from "../tasks/settings/readSettings";
import type { Surroundings } from "../tasks/surroundings";
import type { OptimizeFlags } from "./flags";

/** `--seed promptfooconfig.yaml` names a task, as `--task` does. The flags that are left are laid over it. */
export async function withProject(
  flags: OptimizeFlags,
  named: Partial<Task>,
  folder: string,
): Promise<[OptimizeFlags, Partial<Task>]> {
  const seed = targetOf(flags.seed ?? "");
  // One of its strings, with rows of the user's choice, is a prompt like any other.
  const isSeed =
    isPromptfooConfig(seed.file) && (seed.name === undefined || (flags.dataset ?? flags.task) === undefined);
  const config = isSeed ? seed.file : named.promptfoo?.config;
  if (config === undefined) {
    if ((flags.prompt ?? flags.provider) !== undefined)
      throw new Problem("input", "--prompt and --provider go with --seed promptfooconfig.yaml.");
    return [flags, named];
  }
  const { prompt = named.promptfoo?.prompt, provider = named.promptfoo?.provider } = flags;
  const promptfoo = { config, prompt, provider };
  if (!isSeed && flags.prompt === undefined) return [flags, { ...named, promptfoo }];

  const { chosenAmong, Project } = await import("../tasks/promptfoo/project");
  const { promptsOf, targetOfPrompt } = await import("../tasks/promptfoo/prompts");
  const project = await Project.open(folder, config);
  const target =
    isSeed && seed.name !== undefined
      ? seed
      : targetOfPrompt(chosenAmong(await promptsOf(project), prompt, "prompt", project));
  const task: Partial<Task> = {
    dataset: config,
    evaluators: [{ name: "checks", weight: 1, settings: { type: "checks" } }],
    ...named,
    // The project's provider comes before the model that the settings give to every task.
    taskModel: named.name === undefined ? undefined : named.taskModel,
    targets: { [ONLY_COMPONENT]: target },
    promptfoo,
  };
  return [{ ...flags, seed: undefined }, task];
}

/**
 * Naming a task or a project approves the code in its own rows, as it does its commands.
 * @param named undefined unless the user named it, now or when the run began
 */
export function approvalBy(
  flags: OptimizeFlags,
  task: Task,
  named: Partial<Task> | undefined,
): Surroundings["approve"] {
  const isNamed = (named?.name ?? named?.promptfoo) !== undefined;
  const hasItsRows = (["dataset", "valset", "testset"] as const).every((key) => task[key] === named?.[key]);
  return flags.allowCode || (isNamed && hasItsRows) ? () => Promise.resolve() : undefined;
}
