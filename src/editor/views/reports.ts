import * as vscode from "vscode";
import { REPORT_SCHEME, reviewLanguageOf } from "../names";

/** Read-only tabs of plain text, so that nothing which a row or a model wrote is rendered. */
export class Reports {
  private readonly texts = new Map<string, string>();

  constructor(private readonly changed: vscode.EventEmitter<vscode.Uri>) {}

  textOf(uri: vscode.Uri): string {
    return this.texts.get(uri.path) ?? "This report is gone, since the window was reloaded.";
  }

  async show(title: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: REPORT_SCHEME, path: `/${title.replaceAll("/", "-")}` });
    this.texts.set(uri.path, `${text}\n`);
    this.changed.fire(uri);
    const document = await vscode.workspace.openTextDocument(uri);
    // For its wrapped lines.
    await vscode.languages.setTextDocumentLanguage(document, reviewLanguageOf("plaintext"));
    await vscode.window.showTextDocument(document, {
      viewColumn: vscode.ViewColumn.Two,
      preserveFocus: true,
    });
  }
}
