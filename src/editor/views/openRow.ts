import * as vscode from "vscode";
import { loadRows } from "../../datasets/loadRows";
import type { Run } from "../run/runner";
import { folderOf, uriInFolder } from "../workspace/documents";

/** Opens a row where it stands now, or where it stood in the run if it has changed since. */
export async function openRow({ journal, state }: Run, rowId: string): Promise<void> {
  const used = state.rows.find(({ id }) => id === rowId);
  if (used?.file === undefined) return;
  const folder = folderOf(vscode.Uri.file(journal.folder));
  // A file that no longer loads is one that the user needs to see.
  const today = await loadRows(folder.uri.fsPath, used.file, state.setup?.columns).catch(() => undefined);
  const { line = 1 } = today?.rows.find(({ id }) => id === rowId) ?? used;
  await vscode.commands.executeCommand("vscode.open", uriInFolder(folder, used.file), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
    viewColumn: vscode.ViewColumn.One,
  });
}
