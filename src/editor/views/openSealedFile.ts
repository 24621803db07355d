import * as vscode from "vscode";
import { savedTask } from "../../tasks/run/savedTask";
import type { Run } from "../run/runner";
import { folderOf, uriInFolder } from "../workspace/documents";
import type { Keys } from "../workspace/keys";
import { SettingsDraft } from "../workspace/settingsDraft";

/** Opens the file that a run's sealed rows come from. */
export async function openSealedFile({ journal }: Run, keys: Keys): Promise<void> {
  const { raw, folder } = new SettingsDraft(folderOf(vscode.Uri.file(journal.folder)), keys);
  const { testset, valset, dataset } = savedTask(journal.header, raw, folder.uri.fsPath, process.env, true);
  const file = testset ?? valset ?? dataset;
  if (file !== undefined)
    await vscode.window.showTextDocument(uriInFolder(folder, file), { viewColumn: vscode.ViewColumn.One });
}
