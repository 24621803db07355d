import * as vscode from "vscode";
import { Keys } from "./keys";
import type { CommandName } from "./names";
import { optimizePrompt } from "./optimizePrompt";
import { RunPanel } from "./panel";
import { ProblemReporter } from "./problemReporter";
import { revealRow } from "./revealRow";
import { HunkLenses } from "./review/lenses";
import { Reviews } from "./review/reviews";
import { Runner } from "./runner";
import { chooseCandidate, chooseSavedRun, loadRun } from "./savedRuns";
import { changeKey, changeModels } from "./setup/changeModels";
import { RunStatusBar } from "./statusBar";
import { chooseFolder, requireTrust } from "./workspace";

export interface Application {
  execute(name: CommandName, args: unknown[]): Promise<unknown>;
  previewOf(uri: vscode.Uri): Promise<string>;
}

/** Builds the editor's parts and gives each command its work. */
export function createApplication(
  context: vscode.ExtensionContext,
  previewChanged: vscode.EventEmitter<vscode.Uri>,
): Application {
  const log = vscode.window.createOutputChannel("GEPA", { log: true });
  const keys = new Keys(context.secrets);
  const problems = new ProblemReporter(log);
  const reviews = new Reviews(previewChanged, keys);
  const runner = new Runner(log);
  const panel = new RunPanel(context.extensionUri, runner);
  const parts = [log, reviews, new HunkLenses(reviews), runner, panel, new RunStatusBar(runner)];
  context.subscriptions.push(vscode.Disposable.from(...parts.reverse()));

  const commands: Record<CommandName, (...args: unknown[]) => unknown> = {
    "gepa.optimize": (uri) =>
      optimizePrompt(uriIn(uri), { keys, runner, panel, approvals: context.workspaceState }),
    "gepa.stop": () => runner.stop(),
    "gepa.showRun": async () => panel.show(runner.latest ?? (await chooseSavedRun(runner))),
    "gepa.openRun": async () => panel.show(await chooseSavedRun(runner)),
    "gepa.reviewCandidate": async (runFolder, candidateId) => {
      const run =
        typeof runFolder === "string"
          ? await loadRun(runFolder)
          : (panel.run ?? (await chooseSavedRun(runner)));
      await reviews.open(
        run.journal.folder,
        typeof candidateId === "string" ? candidateId : await chooseCandidate(run),
      );
    },
    "gepa.revealRow": async () => {
      const run = panel.run ?? (await chooseSavedRun(runner));
      panel.show(run, await revealRow(run));
    },
    "gepa.chooseModels": async (uri) => changeModels(await chooseFolder(uriIn(uri)), keys),
    "gepa.setKey": (provider) => changeKey(typeof provider === "string" ? provider : undefined, keys),
    "gepa.review.accept": (uri, hunk) =>
      reviews.decide("accept", uriIn(uri), typeof hunk === "number" ? hunk : "at-cursor"),
    "gepa.review.reject": (uri, hunk) =>
      reviews.decide("reject", uriIn(uri), typeof hunk === "number" ? hunk : "at-cursor"),
    "gepa.review.acceptAll": (uri) => reviews.decide("accept", uriIn(uri), "all"),
    "gepa.review.rejectAll": (uri) => reviews.decide("reject", uriIn(uri), "all"),
    "gepa.review.undo": () => reviews.undo(),
    "gepa.review.save": () => reviews.save(),
  };

  const execute = async (name: CommandName, args: unknown[]): Promise<unknown> => {
    try {
      // A command that no menu shows can still be called.
      requireTrust();
      return await commands[name](...args);
    } catch (error) {
      const again = name === "gepa.optimize" ? () => execute(name, args) : undefined;
      void problems.report(error, uriIn(args[0]), again);
      return undefined;
    }
  };
  return { execute, previewOf: (uri) => reviews.previewOf(uri) };
}

function uriIn(argument: unknown): vscode.Uri | undefined {
  return argument instanceof vscode.Uri ? argument : undefined;
}
