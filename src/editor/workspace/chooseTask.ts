import * as vscode from "vscode";
import { isPromptfooConfig } from "../../targets/fileKinds";
import { labelOf } from "../../targets/target";
import { readTargets } from "../../tasks/settings/readSettings";
import { interviewing, type SetUpServices } from "../setup/interviewing";
import { choose } from "../setup/questions";
import { chooseFolder, documentFor, nameInFolder, selectionIn } from "./documents";
import { SettingsDraft } from "./settingsDraft";
import { taskForPrompt } from "./taskForPrompt";

/** The task that a command means: the named one, that of the file, the only one, or the user's choice. With none yet, a new one. */
export async function chooseTask(
  given: vscode.Uri | undefined,
  wanted: string | undefined,
  services: SetUpServices,
): Promise<{ draft: SettingsDraft; name: string }> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const uri = given ?? (active && vscode.workspace.getWorkspaceFolder(active) && active);
  const draft = new SettingsDraft(await chooseFolder(uri), services.keys);
  if (wanted !== undefined) return { draft, name: wanted };

  const all = readTargets(draft.raw);
  const here = all.filter(({ target }) => uri && target.file === nameInFolder(draft.folder, uri));
  if (all.length === 0 || (here.length === 0 && uri && isPromptfooConfig(uri.path))) {
    const document = await documentFor(uri);
    const selection = selectionIn(document);
    const { name } = await interviewing(draft, document.uri, services, () =>
      taskForPrompt(draft, document, selection),
    );
    return { draft, name };
  }
  const targets = new Map((here.length > 0 ? here : all).map(({ task, target }) => [task, target]));
  const choices = [...targets].map(([name, target]) => ({
    label: name,
    description: labelOf(target),
    value: name,
  }));
  const [only, other] = choices;
  return { draft, name: only && !other ? only.value : await choose("Which task?", choices) };
}
