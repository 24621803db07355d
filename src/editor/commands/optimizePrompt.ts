import * as vscode from "vscode";
import type { RunHeader } from "../../runs/header";
import { prepareTask } from "../run/prepareTask";
import type { Services } from "../services";
import { interviewing } from "../setup/interviewing";
import { once } from "../setup/questions";
import type { PromptItem } from "../views/promptsView";
import { documentFor, folderOf, selectionIn } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";
import { taskForItems } from "../workspace/taskForItems";
import { taskForPrompt } from "../workspace/taskForPrompt";
import { checkCritic } from "./checkCritic";

/** Gives what one run of a task is after, in place of its settings. */
export type ChooseAim = (draft: SettingsDraft, name: string) => Promise<RunHeader["aim"]>;

export const shorten: ChooseAim = () => Promise.resolve({ goal: "shorter" });

/**
 * "Optimize this prompt", from the click to the run's end. Resolves to the run's folder.
 * @param wanted a task to run, prompts of the Prompts view, or null for the file's own prompt wherever the cursor is
 */
export async function optimizePrompt(
  uri: vscode.Uri | undefined,
  wanted: string | [PromptItem, ...PromptItem[]] | null | undefined,
  services: Services,
  chooseAim?: ChooseAim,
): Promise<string> {
  const document = await documentFor(uri);
  const selection = wanted === null ? undefined : selectionIn(document);
  const draft = new SettingsDraft(folderOf(document.uri), services.keys);
  return services.runner.run(draft.folder, services.panel, async (signal) => {
    // With no editor open, the panel would take the file's place and not stand beside it.
    if (vscode.window.visibleTextEditors.length + vscode.window.visibleNotebookEditors.length === 0)
      await vscode.window.showTextDocument(document);
    return interviewing(draft, document.uri, services, async () => {
      const { name, isDrafted } =
        typeof wanted === "string"
          ? { name: wanted, isDrafted: false }
          : wanted
            ? await taskForItems(draft, wanted)
            : await taskForPrompt(draft, document, selection);
      if (isDrafted) await once(["critic", name], () => checkCritic(draft, name, services, "Start the run"));
      const aim = await chooseAim?.(draft, name);
      return prepareTask(draft, name, services, signal, { aim });
    });
  });
}
