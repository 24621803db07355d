import type * as vscode from "vscode";
import { originOf, type Keys } from "../keys";
import { SettingsDraft, userProviders } from "../settingsDraft";
import { askKey, chooseModel } from "./chooseModel";
import { choose } from "./questions";

// Both resolve to true once the change is saved, so that an error's button knows when to try again.

export async function changeModels(folder: vscode.WorkspaceFolder, keys: Keys): Promise<true> {
  const draft = new SettingsDraft(folder, keys);
  await chooseModel("reflection", draft, await chooseModel("task", draft));
  await draft.save();
  return true;
}

export async function changeKey(providerName: string | undefined, keys: Keys): Promise<true> {
  const providers = userProviders();
  const choices = [...providers.values()].map((provider) => ({
    label: provider.name,
    description: provider.baseUrl,
    value: provider,
  }));
  const provider = providers.get(providerName ?? "") ?? (await choose("Whose key?", choices));
  await keys.set(originOf(provider), await askKey(provider, "Leave it empty to remove the stored key."));
  return true;
}
