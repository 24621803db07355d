import type * as vscode from "vscode";
import { judgesOutput } from "../../tasks/settings/evaluatorSettings";
import { nameOfModel } from "../../tasks/settings/modelSettings";
import { readEvaluators, type Task } from "../../tasks/settings/readSettings";
import { originOf, type Keys } from "../workspace/keys";
import { SettingsDraft, userProviders } from "../workspace/settingsDraft";
import { askKey, chooseModel } from "./chooseModel";
import { choose } from "./questions";

// Both resolve to true once the change is saved, so that an error's button knows when to try again.

export async function changeModels(folder: vscode.WorkspaceFolder, keys: Keys): Promise<true> {
  const draft = new SettingsDraft(folder, keys);
  const reflection = await chooseModel("reflection", draft, await chooseModel("task", draft));
  if (readEvaluators(draft.raw).some(([, { type }]) => type === "critic"))
    await chooseModel("critic", draft, reflection);
  await draft.save();
  return true;
}

/** A critic needs no model of its own, since the reflection model stands in. */
export async function chooseMissingModels(
  draft: SettingsDraft,
  task: Task,
  reflects: boolean,
): Promise<void> {
  const types = task.evaluators.map(({ settings }) => settings.type);
  const runsPrompt =
    task.swapModel === true ||
    ((task.outputCommand ?? task.promptfoo) === undefined &&
      task.evaluators.some(({ settings }) => judgesOutput(settings)));
  const taskModel =
    runsPrompt && nameOfModel(task.taskModel) === undefined ? await chooseModel("task", draft) : undefined;
  const lacksCritic = types.includes("critic") && task.criticModel === undefined;
  if (task.reflectionModel === undefined && (reflects || lacksCritic))
    await chooseModel("reflection", draft, taskModel);
}

export async function changeKey(providerName: string | undefined, keys: Keys): Promise<true> {
  const providers = userProviders();
  const choices = [...providers.values()]
    .filter(({ baseUrl }) => baseUrl !== "")
    .map((provider) => ({
      label: provider.name,
      description: provider.baseUrl,
      value: provider,
    }));
  const provider = providers.get(providerName ?? "") ?? (await choose("Whose key?", choices));
  await keys.set(originOf(provider), await askKey(provider, "Leave it empty to remove the stored key."));
  return true;
}
