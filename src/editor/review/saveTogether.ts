import * as vscode from "vscode";
import { messageOf } from "../../problem";
import { asPlainText } from "../views/problemReporter";
import { saveDocument } from "../workspace/documents";

/** Texts that were scored together are saved together, or the program would run with half of a candidate. */
export class SaveTogether implements vscode.Disposable {
  /** By run, the files with accepted hunks that have not been saved since. */
  private readonly unsaved = new Map<string, Set<string>>();
  private readonly subscription = vscode.Disposable.from(
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      this.saveOthers(uri).catch((error: unknown) =>
        vscode.window.showErrorMessage(asPlainText(messageOf(error))),
      );
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      for (const files of this.unsaved.values()) files.delete(uri.toString());
    }),
  );

  add(runFolder: string, files: readonly vscode.Uri[]): void {
    const added = files.map((uri) => uri.toString());
    this.unsaved.set(runFolder, new Set([...(this.unsaved.get(runFolder) ?? []), ...added]));
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private async saveOthers(saved: vscode.Uri): Promise<void> {
    for (const [runFolder, files] of this.unsaved) {
      if (!files.delete(saved.toString())) continue;
      this.unsaved.delete(runFolder);
      for (const document of vscode.workspace.textDocuments)
        if (files.has(document.uri.toString())) await saveDocument(document);
    }
  }
}
