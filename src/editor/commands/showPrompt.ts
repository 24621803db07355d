import * as vscode from "vscode";
import { extensionOf, isPromptfooConfig } from "../../targets/fileKinds";
import type { Target } from "../../targets/target";
import { TargetFile } from "../../targets/targetFile";
import { lineAt } from "../../text/lines";
import { textOfDocument } from "../workspace/documents";
import { revealInNotebook } from "../workspace/notebooks";

/** A click in the Prompts view. It finds the prompt anew, since the file may have unsaved edits. */
export async function showPrompt(uri: vscode.Uri, target: Target): Promise<void> {
  const source = textOfDocument(await vscode.workspace.openTextDocument(uri));
  const reader = await TargetFile.open(target.file, [target]);
  const start = isPromptfooConfig(target.file) && !target.name ? 0 : reader.placeOf(target, source).start;
  if (extensionOf(target.file) === "ipynb") return revealInNotebook(uri, source, start);
  const at = new vscode.Position(lineAt(source, start), start - source.slice(0, start).lastIndexOf("\n") - 1);
  await vscode.window.showTextDocument(uri, {
    selection: new vscode.Range(at, at),
    viewColumn: vscode.ViewColumn.One,
    preserveFocus: true,
  });
}
