import { existsSync, readFileSync } from "node:fs";
import { findNodeAtLocation, parse, parseTree, type JSONPath } from "jsonc-parser";
import * as vscode from "vscode";
import { replaceFile } from "../../replaceFile";
import { settingAt } from "../../tasks/settings/readSettings";
import { SETTINGS_FILE, settingsWith } from "../../tasks/settings/settingsText";
import { lineAt } from "../../text/lines";
import { replaceTexts, saveDocument, textOfDocument, uriInFolder } from "./documents";

/** For each settings file, the paths that we have written and VS Code may not have read yet. */
const written = new Map<string, JSONPath[]>();

/**
 * What the file holds at those paths, where VS Code still answers with something else.
 * It reads the file some time after it is saved, and on a busy machine that may be many seconds.
 */
export function unreadSettings(folder: vscode.WorkspaceFolder): [path: JSONPath, value: unknown][] {
  const file = uriInFolder(folder, SETTINGS_FILE).fsPath;
  const paths = written.get(file) ?? [];
  if (paths.length === 0 || !existsSync(file)) return [];
  const saved: unknown = parse(readFileSync(file, "utf8"));
  const configuration = vscode.workspace.getConfiguration(undefined, folder);
  const unread = paths.filter((path) => {
    const known = settingAt(configuration.inspect(String(path[0]))?.workspaceFolderValue, path.slice(1));
    return JSON.stringify(known) !== JSON.stringify(settingAt(saved, path));
  });
  written.set(file, unread);
  return unread.map((path) => [path, settingAt(saved, path)]);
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
  await saveDocument(document);
  written.set(uri.fsPath, [...(written.get(uri.fsPath) ?? []), ...changes.map(([path]) => path)]);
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
