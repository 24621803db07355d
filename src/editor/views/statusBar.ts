import * as vscode from "vscode";
import { leaderOf } from "../../record/scores";
import { candidateScoreText } from "../../reports/scores";
import { activityText, budgetPercent, usageText } from "../../reports/summary";
import type { CommandName } from "../names";
import type { RunLibrary } from "../run/runLibrary";
import type { Run, Runner } from "../run/runner";
import { throttled } from "./throttled";

/** A terminal may resume, finish or delete a run, and VS Code's watcher may be told to leave its folder out. */
const LOOK_AGAIN_MS = 2000;

/** The one status bar item: the progress of this window's latest run, and then what the disk says of it. */
export class RunStatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("gepa.run", vscode.StatusBarAlignment.Left);
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly runner: Runner,
    private readonly library: RunLibrary,
  ) {
    this.item.name = "GEPA";
    this.item.command = "gepa.showRun" satisfies CommandName;
    const refresh = throttled(() => void this.refresh());
    const timer = setInterval(refresh, LOOK_AGAIN_MS);
    this.subscription = vscode.Disposable.from(
      runner.onDidChange(refresh),
      library.onDidChange(refresh),
      new vscode.Disposable(() => clearInterval(timer)),
    );
  }

  dispose(): void {
    this.subscription.dispose();
    this.item.dispose();
  }

  private async refresh(): Promise<void> {
    const folder = this.library.latestFolder;
    const saved =
      folder === undefined || this.runner.latest?.isLive ? undefined : await this.library.summaryOf(folder);
    // A new run may have begun while that was read.
    const { latest } = this.runner;
    if (latest?.isLive) this.showProgress(latest);
    else if (saved) {
      const icon = saved.phase === "running" ? "sync~spin" : "sparkle";
      this.show(`$(${icon}) GEPA: ${saved.short}`, `${saved.sentence}\n${saved.usage ?? ""}`);
    } else this.item.hide();
  }

  private showProgress({ state }: Run): void {
    const leader = leaderOf(state);
    const score = leader?.admitted ? ` · best ${candidateScoreText(state, leader)}` : "";
    this.show(
      `$(sync~spin) GEPA: ${state.setup?.comparison ? "comparing" : `${budgetPercent(state)} of budget${score}`}`,
      `${activityText(state)}\n${usageText(state)}`,
    );
  }

  private show(text: string, tooltip: string): void {
    Object.assign(this.item, { text, tooltip });
    this.item.show();
  }
}
