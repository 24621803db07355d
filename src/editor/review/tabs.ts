import { basename } from "node:path";
import * as vscode from "vscode";
import { versionName } from "../../reports/names";
import { reviewLanguageOf } from "../names";
import { editorOf, goTo, placedHunks, until, type PlacedHunk } from "./cursor";
import { columnOf, nameOf, previewUriOf, tabsOf } from "./previews";
import type { Shown } from "./session";

/** Opens a file's diff, or brings it to the front, with the cursor on a hunk. At null, the cursor stays. */
export async function showDiff(
  shown: Shown,
  { column, at = placedHunks(shown.review)[0] }: { column?: vscode.ViewColumn; at?: PlacedHunk | null } = {},
): Promise<void> {
  const { session, review } = shown;
  const [file, preview] = [session.uriOf(review), previewUriOf(shown)];
  const { languageId } = await vscode.workspace.openTextDocument(file);
  await vscode.languages.setTextDocumentLanguage(
    await vscode.workspace.openTextDocument(preview),
    reviewLanguageOf(languageId),
  );
  const viewColumn = column ?? tabsOf(nameOf(shown))[0]?.group.viewColumn ?? columnOf(file);
  const selection = at ? new vscode.Range(at.range.start, at.range.start) : undefined;
  // Without `override`, a kind of file that is set to open as a preview or a notebook gets a diff with no lenses.
  const options = { viewColumn, preview: false, selection, override: true };
  const title = `${basename(file.path)} (review ${versionName(session.run.state, session.candidateId)})`;
  await vscode.commands.executeCommand("vscode.diff", file, preview, title, options);
  await until(vscode.window.onDidChangeVisibleTextEditors, () => editorOf(shown) !== undefined);
  if (at) await goTo(shown, at);
}

/** In the group of its diff, if that is open. */
export async function showFile(shown: Shown): Promise<void> {
  const file = shown.session.uriOf(shown.review);
  const viewColumn = tabsOf(nameOf(shown))[0]?.group.viewColumn ?? columnOf(file);
  await vscode.window.showTextDocument(file, { viewColumn, preview: false });
}

export async function closeDiff(shown: Shown): Promise<void> {
  if (tabsOf(nameOf(shown)).length === 0) return;
  // The file comes first: closing its only tab would ask to save it.
  await showFile(shown);
  await vscode.window.tabGroups.close(tabsOf(nameOf(shown)));
}
