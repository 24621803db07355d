import * as vscode from "vscode";
import { cellDetails, reflectionDetails, type Details } from "../reports/details";
import { runView } from "../reports/runView";
import { resultSentence } from "../reports/verdictText";
import { pageMessageSchema, type HostMessage, type PageMessage } from "../webview/protocol";
import type { CommandName } from "./names";
import { asPlainText } from "./problemReporter";
import type { RunLibrary } from "./runLibrary";
import type { Run, RunDisplay, Runner } from "./runner";
import { throttled } from "./throttled";

/** The webview beside the editor. It shows one run, live or saved. */
export class RunPanel implements RunDisplay, vscode.Disposable {
  run?: Run;
  /** Kept here, since a page that was hidden has to ask for everything again. */
  private revealed?: Details;
  private panel?: vscode.WebviewPanel;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    runner: Runner,
    library: RunLibrary,
  ) {
    const refresh = throttled(() => this.postView());
    this.subscription = vscode.Disposable.from(runner.onDidChange(refresh), library.onDidChange(refresh));
  }

  show(run: Run, revealed?: Details): void {
    this.run = run;
    this.revealed = revealed;
    this.panel ??= this.createPanel();
    this.panel.title = `GEPA: ${run.journal.header.task ?? "run"}`;
    this.panel.reveal(undefined, true);
    this.postView();
  }

  announce(run: Run): void {
    if (this.run === run && this.panel?.visible) return;
    void vscode.window
      .showInformationMessage(asPlainText(resultSentence(run.state)), "Show Run")
      .then((pressed) => {
        if (pressed) this.show(run);
      });
  }

  dispose(): void {
    this.subscription.dispose();
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extensionUri, "dist");
    const panel = vscode.window.createWebviewPanel(
      "gepa.run",
      "GEPA",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [assets] },
    );
    panel.webview.html = pageFor(panel.webview, assets);
    panel.webview.onDidReceiveMessage((message) => this.answer(pageMessageSchema.parse(message)));
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  private async answer(message: PageMessage): Promise<void> {
    if (!this.run) return;
    const { journal, state } = this.run;
    const execute = (command: CommandName, ...args: string[]): Thenable<void> =>
      vscode.commands.executeCommand(command, ...args);
    switch (message.type) {
      case "ready": {
        this.postView();
        return;
      }
      case "act":
        return execute(`gepa.${message.action}`, journal.folder);
      case "reveal":
        return execute("gepa.revealRow");
      case "hideRevealed": {
        this.show(this.run);
        return;
      }
      case "review":
        return execute("gepa.reviewCandidate", journal.folder, message.candidateId);
      case "inspect": {
        const { subject } = message;
        const read = journal.eventAt.bind(journal);
        const details = await ("iteration" in subject
          ? reflectionDetails(state, subject.iteration, read)
          : cellDetails(state, subject, read));
        this.post({ type: "details", subject, details });
        return;
      }
    }
  }

  private postView(): void {
    if (!this.run || !this.panel?.visible) return;
    const { journal, state, isLive, controls } = this.run;
    this.post({
      type: "view",
      view: runView(journal.folder, journal.header, state, isLive, controls !== undefined),
      revealed: this.revealed,
    });
  }

  private post(message: HostMessage): void {
    void this.panel?.webview.postMessage(message);
  }
}

function pageFor(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}" />
    <title>GEPA run</title>
    <link rel="stylesheet" href="${asset("panel.css")}" />
  </head>
  <body><script src="${asset("panel.js")}"></script></body>
</html>`;
}
