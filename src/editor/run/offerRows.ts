import * as vscode from "vscode";
import type { PreparedRun } from "../../tasks/run/prepareRun";
import type { Task } from "../../tasks/settings/readSettings";
import { uriInFolder } from "../workspace/documents";
import type { Runner } from "./runner";

/**
 * The same run, which offers to stop for more rows as soon as it knows that these can prove little.
 * It doesn't wait for the answer, since the user may have left. Once they choose to go on, they aren't asked again.
 */
export function offeringRows(
  prepared: PreparedRun,
  { name, dataset, valset, testset }: Task,
  folder: vscode.WorkspaceFolder,
  runner: Runner,
  choices: vscode.Memento,
): PreparedRun {
  const file = testset ?? valset ?? dataset;
  const key = JSON.stringify(["goesOnUnconfirmed", folder.uri.toString(), name]);
  const offer = async (message: string): Promise<void> => {
    if (file === undefined || choices.get(key)) return;
    const run = runner.latest;
    const pressed = await vscode.window.showWarningMessage(message, "Stop and Add Rows", "Go On Unconfirmed");
    if (pressed === "Go On Unconfirmed") await choices.update(key, true);
    if (pressed !== "Stop and Add Rows") return;
    if (runner.latest === run) runner.stop();
    await vscode.window.showTextDocument(uriInFolder(folder, file), { viewColumn: vscode.ViewColumn.One });
  };
  return {
    ...prepared,
    start: (runFolder, onEvent) =>
      prepared.start(runFolder, (timed, state) => {
        onEvent(timed, state);
        if (timed.event.type === "underpowered" && timed.event.lacks === "rows")
          void offer(timed.event.message);
      }),
  };
}
