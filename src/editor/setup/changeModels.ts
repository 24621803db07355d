import type * as vscode from "vscode";
import { judgesOutput } from "../../tasks/settings/evaluatorSettings";
import { nameOfModel } from "../../tasks/settings/modelSettings";
import { modelSettingOf } from "../../tasks/settings/placedInTask";
import { readEvaluators, type Task } from "../../tasks/settings/readSettings";
import { originOf, type Keys } from "../workspace/keys";
import { SettingsDraft, userProviders } from "../workspace/settingsDraft";
import { askKey, chooseModel } from "./chooseModel";
import { interviewing, type SetUpServices } from "./interviewing";
import { choose } from "./questions";

const ROLES = ["task", "reflection", "critic"] as const;

// Both resolve to true once the change is saved, so that an error's button knows when to try again.

/** @param role with `task`, the one model of it that failed */
export async function changeModels(
  folder: vscode.WorkspaceFolder,
  services: SetUpServices,
  task?: string,
  role?: string,
): Promise<true> {
  const draft = new SettingsDraft(folder, services.keys);
  const hasCritic = readEvaluators(draft.raw).some(([, { type }]) => type === "critic");
  const failed = ROLES.filter((one) => one === role);
  const roles = failed.length > 0 ? failed : ROLES.filter((one) => one !== "critic" || hasCritic);
  await interviewing(draft, folder.uri, services, async () => {
    let chosen: string | undefined;
    for (const one of roles)
      chosen = await chooseModel(one, draft, chosen, modelSettingOf(draft.raw, one, task));
  });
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
  for (;;) {
    const key = await askKey(provider, "Leave it empty to remove the stored key.");
    const isMeant =
      key !== "" ||
      (await choose(`Remove the stored key for ${provider.name}?`, [
        { label: "No, enter a key", value: false },
        { label: "Yes, remove it", value: true },
      ]));
    if (!isMeant) continue;
    await keys.set(originOf(provider), key);
    return true;
  }
}
