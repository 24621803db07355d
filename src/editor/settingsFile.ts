import { existsSync } from "node:fs";
import {
  applyEdits,
  findNodeAtLocation,
  modify,
  parseTree,
  type JSONPath,
  type ParseError,
} from "jsonc-parser";
import * as vscode from "vscode";
import { problemInFile } from "../problem";
import { replaceText, textOfDocument, uriInFolder } from "./workspace";

const SETTINGS_FILE = ".vscode/settings.json";

/** Edits the file's text, since VS Code's own update would drop the comments inside a setting. */
export async function writeSettings(
  folder: vscode.WorkspaceFolder,
  changes: readonly [path: JSONPath, value: unknown][],
): Promise<void> {
  if (changes.length === 0) return;
  const uri = uriInFolder(folder, SETTINGS_FILE);
  if (!existsSync(uri.fsPath)) await vscode.workspace.fs.writeFile(uri, Buffer.from("{}\n"));
  const document = await vscode.workspace.openTextDocument(uri);
  let text = textOfDocument(document);

  const errors: ParseError[] = [];
  parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    throw problemInFile(
      SETTINGS_FILE,
      lineAt(text, errors[0].offset) + 1,
      "this is not valid JSON, so nothing was saved in it.",
    );

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
  for (const [path, value] of changes)
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  await replaceText(document, text);
  await document.save();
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

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length - 1;
}
