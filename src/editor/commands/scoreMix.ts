import * as vscode from "vscode";
import { Problem } from "../../problem";
import { prepareTask } from "../run/prepareTask";
import type { Run, RunDisplay, Runner } from "../run/runner";
import type { Services } from "../services";
import { folderOf } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";

/** Scores what a run's targets hold now beside its seed, as a run of its own. The panel stays on the run. */
export function scoreMix({ journal, state }: Run, services: Services): Promise<string> {
  const { task: name } = journal.header;
  const [first] = state.candidates;
  if (name === undefined || !first)
    throw new Problem(
      "input",
      "This run came from no task in the settings, so there is no evaluator to score with.",
    );
  const draft = new SettingsDraft(folderOf(vscode.Uri.file(journal.folder)), services.keys);
  const { runner, panel } = services;
  const display: RunDisplay = {
    isAside: true,
    show: (run) => showProgress(run, runner),
    announce: (run) => panel.announce(run),
  };
  return runner.run(draft.folder, display, (signal) =>
    prepareTask(draft, name, services, signal, { earlier: first.components }),
  );
}

function showProgress(run: Run, runner: Runner): void {
  const ended = new Promise<void>((resolve) => {
    const watching = runner.onDidChange(() => {
      if (run.isLive) return;
      watching.dispose();
      resolve();
    });
  });
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "Scoring this mix…",
    cancellable: true,
  };
  void vscode.window.withProgress(options, (_, cancelled) => {
    cancelled.onCancellationRequested(() => runner.stop());
    return ended;
  });
}
