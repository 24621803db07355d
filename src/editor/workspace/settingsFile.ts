import { existsSync } from "node:fs";
import { findNodeAtLocation, parseTree, type JSONPath } from "jsonc-parser";
import * as vscode from "vscode";
import { replaceFile } from "../../replaceFile";
import { SETTINGS_FILE, settingsWith } from "../../tasks/settings/settingsText";
import { lineAt } from "../../text/lines";
import { replaceTexts, saveDocument, textOfDocument, uriInFolder } from "./documents";

const MOST_WAIT_MS = 2000;
let reread: Promise<void> = Promise.resolve();

/** VS Code reads the file a moment after it is saved, and until then answers with the old settings. */
export function settingsReread(): Promise<void> {
  return reread;
}

export async function writeSettings(
  folder: vscode.WorkspaceFolder,
  changes: readonly [path: JSONPath, value: unknown][],
): Promise<void> {
  if (changes.length === 0) return;
  const uri = uriInFolder(folder, SETTINGS_FILE);
  if (!existsSync(uri.fsPath)) replaceFile(uri.fsPath, "{}\n");
  const document = await vscode.workspace.openTextDocument(uri);
  await replaceTexts([[document, settingsWith(textOfDocument(document), changes)]]);
  if (!document.isDirty) return;
  reread = new Promise((resolve) => {
    const done = (): void => {
      listener.dispose();
      resolve();
    };
    const listener = vscode.workspace.onDidChangeConfiguration(done);
    setTimeout(done, MOST_WAIT_MS);
  });
  await saveDocument(document);
}

/** Opens the settings at the deepest part of the path that is written there. */
export async function revealSetting(
  folder: vscode.WorkspaceFolder,
  path: readonly (string | number)[],
): Promise<void> {
  const uri = uriInFolder(folder, SETTINGS_FILE);
  const inWorkspace = path[0] !== "gepa.providers" && existsSync(uri.fsPath);
  const text = inWorkspace ? textOfDocument(await vscode.workspace.openTextDocument(uri)) : "";
  const tree = parseTree(text);
  const node =
    tree && path.map((_, index) => findNodeAtLocation(tree, path.slice(0, index + 1))).findLast(Boolean);
  if (node) await revealLine(uri, lineAt(text, node.offset));
  else await vscode.commands.executeCommand("workbench.action.openSettings", path[0]);
}

export async function revealLine(uri: vscode.Uri, line: number): Promise<void> {
  await vscode.window.showTextDocument(uri, {
    selection: new vscode.Range(line, 0, line, 0),
    viewColumn: vscode.ViewColumn.One,
  });
}
