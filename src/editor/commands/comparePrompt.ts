import { resolve } from "node:path";
import * as vscode from "vscode";
import { isInside } from "../../paths";
import { Problem } from "../../problem";
import type { ComparisonRequest } from "../../runs/header";
import { Journal } from "../../runs/journal";
import { targetOf } from "../../targets/target";
import { prepareComparison, type ComparisonOptions } from "../../tasks/compare/prepareComparison";
import type { PreparedRun } from "../../tasks/run/prepareRun";
import { readTask } from "../../tasks/settings/readSettings";
import { decodeText } from "../../text/decode";
import { withReadyTask } from "../run/readyTask";
import type { Services } from "../services";
import { chooseOther } from "../setup/chooseOther";
import { interviewing } from "../setup/interviewing";
import { once } from "../setup/questions";
import { PromptItem } from "../views/promptsView";
import { documentFor, folderOf, selectionIn, uriInFolder } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";
import { taskForItems } from "../workspace/taskForItems";
import { taskForPrompt } from "../workspace/taskForPrompt";
import { checkCritic } from "./checkCritic";

/** "Compare with…", on a file, on a task's lens or on an item of the Prompts view. Resolves to the comparison's folder. */
export async function comparePrompt(
  from: unknown,
  wanted: string | undefined,
  services: Services,
): Promise<string> {
  const item = from instanceof PromptItem ? from : undefined;
  const document = await documentFor(from instanceof vscode.Uri ? from : item?.resourceUri);
  const draft = new SettingsDraft(folderOf(document.uri), services.keys);
  const selection = selectionIn(document);
  return services.runner.run(draft.folder, services.panel, async (signal) => {
    // With no editor open, the panel would take the file's place and not stand beside it.
    if (vscode.window.visibleTextEditors.length + vscode.window.visibleNotebookEditors.length === 0)
      await vscode.window.showTextDocument(document);
    return interviewing(draft, document.uri, services, async () => {
      const { name, isDrafted } =
        wanted === undefined
          ? await (item ? taskForItems(draft, [item]) : taskForPrompt(draft, document, selection))
          : { name: wanted, isDrafted: false };
      if (isDrafted) await once(["critic", name], () => checkCritic(draft, name, services, "Go on"));
      const other = await chooseOther(draft, readTask(draft.raw, name, process.env), services);
      return prepareTaskComparison(draft, name, services, { ...other, confirms: false, signal });
    });
  });
}

/**
 * Sets the prompt as it is now against what an earlier comparison set it against. One that was cut short goes on.
 * @param confirms by default as that one did
 */
export async function compareAgain(
  runFolder: string,
  services: Services,
  confirms?: boolean,
): Promise<string> {
  const { task: name, comparison } = (await Journal.loadAny(runFolder)).journal.header;
  if (name === undefined || !comparison)
    throw new Problem(
      "input",
      "This comparison came from no task in the settings. Repeat its command in a terminal.",
    );
  const draft = new SettingsDraft(folderOf(vscode.Uri.file(runFolder)), services.keys);
  await requireOwnFiles(comparison, draft.folder);
  const detail =
    "Both versions run afresh on the examples that were kept aside. That counts as a try, and each further try on them has to clear a higher bar.";
  if (
    confirms &&
    !(await vscode.window.showInformationMessage(
      "Confirm this comparison?",
      { modal: true, detail },
      "Confirm",
    ))
  )
    throw new vscode.CancellationError();
  return services.runner.run(draft.folder, services.panel, (signal) =>
    prepareTaskComparison(draft, name, services, {
      ...comparison,
      confirms: confirms ?? comparison.confirms,
      keepsLimits: confirms === undefined,
      signal,
    }),
  );
}

export function prepareTaskComparison(
  draft: SettingsDraft,
  name: string,
  services: Services,
  options: Omit<ComparisonOptions, "read">,
): Promise<PreparedRun & { folder: string }> {
  const read = (file: string): Promise<string> =>
    Promise.resolve(vscode.workspace.fs.readFile(uriInFolder(draft.folder, file))).then(decodeText, () => {
      throw new Problem("input", `${file} is missing, or can't be read.`);
    });
  return withReadyTask(
    draft,
    name,
    services,
    ({ task, seed, surroundings }) => prepareComparison(task, seed, surroundings, { ...options, read }),
    false,
  );
}

/** A journal may come from anyone, and the file that it names is sent to a model. */
async function requireOwnFiles(
  { against }: ComparisonRequest,
  { uri }: vscode.WorkspaceFolder,
): Promise<void> {
  const path =
    against.kind === "file" ? targetOf(against.file).file : against.kind === "run" ? against.folder : "";
  if (isInside(uri.fsPath, resolve(uri.fsPath, path))) return;
  const detail = `${path}\n\nIts text is sent to the task's model.`;
  if (
    !(await vscode.window.showWarningMessage(
      "Compare with a file outside this folder?",
      { modal: true, detail },
      "Compare",
    ))
  )
    throw new vscode.CancellationError();
}
