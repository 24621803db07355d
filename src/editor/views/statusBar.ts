import * as vscode from "vscode";
import { leaderOf } from "../../record/scores";
import { candidateScoreText } from "../../reports/scores";
import { activityText, budgetPercent, usageText } from "../../reports/summary";
import { resultInShort, resultSentence } from "../../reports/verdictText";
import type { CommandName } from "../names";
import type { Run, Runner } from "../run/runner";
import { throttled } from "./throttled";

/** The one status bar item: a run's progress, and then how it ended. */
export class RunStatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("gepa.run", vscode.StatusBarAlignment.Left);
  private readonly subscription: vscode.Disposable;

  constructor(runner: Runner) {
    this.item.name = "GEPA";
    this.item.command = "gepa.showRun" satisfies CommandName;
    this.subscription = runner.onDidChange(
      throttled(() => {
        if (runner.latest) this.show(runner.latest);
      }),
    );
  }

  dispose(): void {
    this.subscription.dispose();
    this.item.dispose();
  }

  private show({ state, isLive }: Run): void {
    const leader = leaderOf(state);
    const score = leader?.admitted ? ` · best ${candidateScoreText(state, leader)}` : "";
    this.item.text = isLive
      ? `$(sync~spin) GEPA: ${budgetPercent(state)} of budget${score}`
      : `$(sparkle) GEPA: ${resultInShort(state)}`;
    this.item.tooltip = `${isLive ? activityText(state) : resultSentence(state)}\n${usageText(state)}`;
    this.item.show();
  }
}
