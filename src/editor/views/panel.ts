import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { messageOf } from "../../problem";
import { candidateDetails, cellDetails, reflectionDetails, type Details } from "../../reports/details";
import { breakdown } from "../../reports/panel/breakdown";
import { comparison } from "../../reports/panel/comparison";
import { iterationViews } from "../../reports/panel/iterationViews";
import { runView } from "../../reports/panel/runView";
import { resultSentence } from "../../reports/verdictText";
import type { Standing } from "../../tasks/run/standing";
import {
  pageMessageSchema,
  pageStateSchema,
  type Answers,
  type HostMessage,
  type PageMessage,
  type Question,
} from "../../webview/protocol";
import { editRow } from "../commands/editRow";
import { PANEL_TYPE, type CommandName } from "../names";
import type { RunLibrary } from "../run/runLibrary";
import type { Run, RunDisplay, Runner } from "../run/runner";
import { todayOf } from "../run/today";
import type { Keys } from "../workspace/keys";
import { openRow } from "./openRow";
import { openSealedFile } from "./openSealedFile";
import { asPlainText, type ProblemReporter } from "./problemReporter";
import { throttled } from "./throttled";

const LOOK_AGAIN_MS = 3000;
const NO_RUN =
  "Right-click a prompt and choose Optimize this prompt, or open a run from GEPA Runs in the Explorer.";

/** The webview beside the editor. It shows one run, live or saved. */
export class RunPanel implements RunDisplay, vscode.Disposable {
  run?: Run;
  /** Kept here, since a page that was hidden has to ask for everything again. */
  private revealed?: Details;
  /** Of a staged result, once it is known. */
  private standing?: Standing;
  /** Undefined while one is being read. */
  private whyNoRun: string | undefined = "";
  /** A hidden page is dropped, and says when it is back. */
  private isListening = false;
  /** Counts the runs asked for, so that one that is slow to read never replaces a later one. */
  private requests = 0;
  private panel?: vscode.WebviewPanel;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    runner: Runner,
    private readonly library: RunLibrary,
    private readonly problems: ProblemReporter,
    private readonly keys: Keys,
  ) {
    const refresh = throttled(() => this.postView());
    const locks = vscode.workspace.createFileSystemWatcher("**/.gepa/runs/*/lock");
    const followIfResumed = ({ fsPath }: vscode.Uri): void => {
      if (this.run?.journal.folder === dirname(fsPath) && !this.run.isLive)
        this.load(dirname(fsPath)).catch(() => undefined);
    };
    locks.onDidCreate(followIfResumed);
    locks.onDidChange(followIfResumed);
    const timer = setInterval(() => {
      if (this.panel?.visible) void this.recheck();
    }, LOOK_AGAIN_MS);
    this.subscription = vscode.Disposable.from(
      new vscode.Disposable(() => clearInterval(timer)),
      locks,
      runner.onDidChange(refresh),
      library.onDidChange(refresh),
    );
  }

  show(run: Run, revealed?: Details): void {
    this.requests++;
    this.reveal();
    this.take(run, revealed);
    this.postView();
  }

  /** Shows a saved run. The page starts up while the run is being read. */
  async open(runFolder: string): Promise<void> {
    if (!this.panel) this.run = undefined;
    this.reveal();
    await this.load(runFolder);
  }

  /** Takes back the tab that VS Code kept through a reload. */
  async restore(panel: vscode.WebviewPanel, saved: unknown): Promise<void> {
    const runFolder = pageStateSchema.safeParse(saved).data?.runFolder;
    if (this.panel) panel.dispose();
    else this.panel = this.adopt(panel);
    // The page says why, if it can't be read.
    if (runFolder !== undefined && !this.run) await this.load(runFolder).catch(() => undefined);
  }

  /** For a run that has been deleted. */
  forget(runFolder: string): void {
    if (this.run?.journal.folder !== runFolder) return;
    this.run = undefined;
    this.whyNoRun = "This run was deleted.";
    this.postView();
  }

  /** A run may have been deleted from outside, and a staged result accepted or made stale. */
  private async recheck(): Promise<void> {
    const { run } = this;
    if (!run || run.isLive) return;
    if (!existsSync(run.journal.folder)) this.forget(run.journal.folder);
    else if (run.journal.header.staged) {
      // One outside the workspace has no standing.
      const today = await todayOf(run, this.keys).catch(() => undefined);
      if (this.run !== run || isDeepStrictEqual(today?.standing, this.standing)) return;
      this.standing = today?.standing;
      this.postView();
    }
  }

  announce(run: Run): void {
    if (this.run === run && this.panel?.visible) return;
    void vscode.window
      .showInformationMessage(asPlainText(resultSentence(run.state)), "Show Run")
      .then((pressed) => {
        if (pressed) this.show(run);
      });
  }

  /** The tab itself is left to VS Code, which brings it back after a reload. */
  dispose(): void {
    this.subscription.dispose();
  }

  private take(run: Run, revealed?: Details): void {
    if (this.run !== run) this.standing = undefined;
    this.run = run;
    this.revealed = revealed;
    void this.recheck();
    if (this.panel) this.panel.title = `GEPA: ${run.journal.header.task ?? "run"}`;
  }

  private reveal(): void {
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.panel ??= this.adopt(vscode.window.createWebviewPanel(PANEL_TYPE, "GEPA", beside));
    this.panel.reveal(undefined, true);
  }

  private async load(runFolder: string): Promise<void> {
    const request = ++this.requests;
    const progress = { location: vscode.ProgressLocation.Window, title: "GEPA: reading the run" };
    this.whyNoRun = undefined;
    try {
      const run = await vscode.window.withProgress(progress, () => this.library.open(runFolder));
      if (request === this.requests) this.take(run);
    } catch (error) {
      this.whyNoRun = messageOf(error);
      throw error;
    } finally {
      this.postView();
    }
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extensionUri, "dist");
    panel.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    panel.webview.html = pageFor(panel.webview, assets);
    panel.webview.onDidReceiveMessage((message) =>
      this.receive(pageMessageSchema.parse(message)).catch((error: unknown) =>
        this.problems.report(error, this.run && vscode.Uri.file(this.run.journal.folder)),
      ),
    );
    this.isListening = false;
    panel.onDidChangeViewState(() => (this.isListening &&= panel.visible));
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  private async receive(message: PageMessage): Promise<void> {
    if (message.type === "ready") {
      this.isListening = true;
      this.postView();
    }
    const { run } = this;
    if (!run) return;
    const execute = (command: CommandName, ...args: string[]): Thenable<void> =>
      vscode.commands.executeCommand(command, ...args);
    switch (message.type) {
      case "ready":
        return;
      case "act":
        if (message.action !== "addRows") return execute(`gepa.${message.action}`, run.journal.folder);
        await execute("gepa.stop");
        return openSealedFile(run, this.keys);
      case "reveal":
        return execute("gepa.revealRow");
      case "hideRevealed": {
        this.show(run);
        return;
      }
      case "review":
        return execute("gepa.reviewCandidate", run.journal.folder, message.candidateId);
      case "openRow":
        return openRow(run, message.rowId);
      case "editRow":
        return editRow(run, message.edit, this.keys);
      case "ask": {
        this.post({ type: "answer", key: message.key, answer: await answerTo(message.question, run) });
        return;
      }
    }
  }

  private postView(): void {
    if (!this.panel || !this.isListening) return;
    if (!this.run) {
      if (this.whyNoRun !== undefined)
        this.post({ type: "noRun", message: `${this.whyNoRun} ${NO_RUN}`.trim() });
      return;
    }
    const { journal, state, isLive, controls } = this.run;
    const presence = !isLive ? "ended" : controls ? "here" : "elsewhere";
    const view = runView(journal.folder, journal.header, state, presence, this.standing);
    this.post({ type: "view", view, revealed: this.revealed });
  }

  private post(message: HostMessage): void {
    void this.panel?.webview.postMessage(message);
  }
}

async function answerTo(
  question: Question,
  { journal, state, isLive }: Run,
): Promise<Answers[keyof Answers]> {
  const read = journal.eventAt.bind(journal);
  if (question.about === "iterations") return iterationViews(state, question.first, question.last, isLive);
  if (question.about === "comparison") return comparison(state, question.ids, question.most, read);
  if (question.about === "breakdown") return breakdown(state, question, read);
  const { subject } = question;
  if ("iteration" in subject) return reflectionDetails(state, subject.iteration, read);
  const { candidateId, rowId } = subject;
  return rowId === undefined
    ? candidateDetails(state, candidateId)
    : cellDetails(state, { candidateId, rowId }, read);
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
