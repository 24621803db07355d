import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import * as vscode from "vscode";
import { messageOf, Problem, problemInFile } from "../../problem";
import { prepareReplacement } from "../../replaceFile";
import type { Span } from "../../targets/anchor";
import { withLineFeeds } from "../../text/decode";
import { choose } from "../setup/questions";
import { catchUp, fileOf, spanInFile } from "./notebooks";

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new Problem(
    "input",
    "GEPA runs a workspace's commands and spends on models, so it needs you to trust this workspace first.",
    {
      action: "trustWorkspace",
    },
  );
}

export function folderOf(uri: vscode.Uri): vscode.WorkspaceFolder {
  const folder = vscode.workspace.getWorkspaceFolder(fileOf(uri));
  if (folder) return folder;
  throw new Problem(
    "input",
    "Save this file inside an open folder first: its task and its runs are kept there.",
  );
}

/** The folder of a file, else the only one, else the user's choice. */
export async function chooseFolder(uri: vscode.Uri | undefined): Promise<vscode.WorkspaceFolder> {
  if (uri) return folderOf(uri);
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Problem("input", "Open a folder first: tasks and runs are kept there.");
  if (others.length === 0) return first;
  return choose(
    "Which folder?",
    [first, ...others].map((folder) => ({ label: folder.name, value: folder })),
  );
}

/** A file's name in settings: relative, with forward slashes on every system. */
export function nameInFolder(folder: vscode.WorkspaceFolder, uri: vscode.Uri): string {
  return relative(folder.uri.fsPath, fileOf(uri).fsPath).replaceAll(sep, "/");
}

export function uriInFolder(folder: vscode.WorkspaceFolder, file: string): vscode.Uri {
  return vscode.Uri.file(resolve(folder.uri.fsPath, file));
}

/** Unsaved edits included. Spans count in this text, whatever line endings the file has. */
export function textOfDocument(document: vscode.TextDocument): string {
  return withLineFeeds(document.getText());
}

export async function readInFolder(folder: vscode.WorkspaceFolder, file: string): Promise<string> {
  const uri = uriInFolder(folder, file);
  try {
    return textOfDocument(await opened(uri));
  } catch (error) {
    throw existsSync(uri.fsPath) ? error : problemInFile(file, undefined, "there is no such file.");
  }
}

/** For a text that is about to be scored. A notebook's unsaved cells are not in its file, so it is saved first. */
export async function readToScore(folder: vscode.WorkspaceFolder, file: string): Promise<string> {
  const uri = uriInFolder(folder, file);
  if (existsSync(uri.fsPath)) await catchUp(await opened(uri));
  return readInFolder(folder, file);
}

/** The file that a command was called on, or else the active one. */
export async function documentFor(uri: vscode.Uri | undefined): Promise<vscode.TextDocument> {
  const file = uri ?? vscode.window.activeTextEditor?.document.uri;
  if (!file) throw new Problem("input", "Open the file that holds the prompt first.");
  const document = await opened(fileOf(file));
  await catchUp(document);
  return document;
}

async function opened(file: vscode.Uri): Promise<vscode.TextDocument> {
  return vscode.workspace.openTextDocument(file).then(undefined, () => {
    throw new Problem(
      "input",
      `${vscode.workspace.asRelativePath(file)} is missing, or can't be opened as text.`,
    );
  });
}

/**
 * The active text editor, or those in view while something else is active.
 * In VS Code 1.90, opening a context menu makes a webview that is in view the active editor.
 */
export function editorsInUse(): readonly vscode.TextEditor[] {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return activeTextEditor ? [activeTextEditor] : visibleTextEditors;
}

/** The cursor or the selection, if the document is the one in use. */
export function selectionIn(document: vscode.TextDocument): Span | undefined {
  const editor = editorsInUse().find(
    (one) => fileOf(one.document.uri).toString() === document.uri.toString(),
  );
  if (!editor) return undefined;
  const { start, end } = editor.selection;
  const offsetOf = (position: vscode.Position): number =>
    editor.document.offsetAt(position) - (editor.document.eol === vscode.EndOfLine.CRLF ? position.line : 0);
  const span = { start: offsetOf(start), end: offsetOf(end) };
  return editor.document === document
    ? span
    : spanInFile(editor.document.uri, span, textOfDocument(document));
}

/** Changes only what differs, in every file or none, as one undo step. Throws if the user typed in the meantime. */
export async function replaceTexts(
  changes: readonly [document: vscode.TextDocument, text: string][],
): Promise<void> {
  const differing = changes.filter(([document, text]) => textOfDocument(document) !== text);
  const edit = new vscode.WorkspaceEdit();
  for (const [document, text] of differing) edit.set(document.uri, [editTo(document, text)]);
  if (differing.length === 0 || (await vscode.workspace.applyEdit(edit))) return;
  const files = differing.map(([{ uri }]) => vscode.workspace.asRelativePath(uri));
  throw new Problem(
    "system",
    `${files.join(" or ")} is read-only or has just changed, so nothing was changed.`,
  );
}

/** VS Code empties a file before it writes it, so it is asked to save only where a whole copy has room. */
export async function saveDocument(document: vscode.TextDocument): Promise<void> {
  if (!document.isDirty) return;
  const unsaved = (cause: string): Problem =>
    new Problem("system", `${cause} The change is in the file's tab, unsaved.`);
  try {
    prepareReplacement(document.uri.fsPath, document.getText()).discard();
  } catch (error) {
    throw unsaved(messageOf(error));
  }
  // It also says no where auto-save was quicker.
  const isSaved = (): boolean => !document.isDirty;
  if (!(await document.save()) && !isSaved())
    throw unsaved(`${vscode.workspace.asRelativePath(document.uri)} can't be saved.`);
}

function editTo(document: vscode.TextDocument, text: string): vscode.TextEdit {
  const before = textOfDocument(document);
  let [start, kept] = [0, 0];
  const shorter = Math.min(before.length, text.length);
  while (start < shorter && before[start] === text[start]) start++;
  while (start + kept < shorter && before.at(-1 - kept) === text.at(-1 - kept)) kept++;
  // Neither edge may fall inside an emoji.
  if (!before.slice(0, start).isWellFormed()) start--;
  if (!before.slice(before.length - kept).isWellFormed()) kept--;

  const positionOf = (offset: number): vscode.Position => {
    const lines = before.slice(0, offset).split("\n");
    return new vscode.Position(lines.length - 1, lines.at(-1)?.length ?? 0);
  };
  const range = new vscode.Range(positionOf(start), positionOf(before.length - kept));
  return vscode.TextEdit.replace(range, text.slice(start, text.length - kept));
}
