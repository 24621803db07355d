import * as vscode from "vscode";
import { hasOtherSeed, prepareResume } from "../../tasks/run/resumeRun";
import { readySavedTask } from "../run/readySavedTask";
import { loadRun } from "../run/savedRuns";
import type { Services } from "../services";
import { folderOf } from "../workspace/documents";
import { compareAgain } from "./comparePrompt";
import { askLimits } from "./steerRun";

/** "Resume": goes on with a saved run, whoever began it. A finished one needs more budget. */
export async function resumeRun(runFolder: string, services: Services): Promise<string> {
  if ((await services.library.summaryOf(runFolder)).header?.comparison)
    return compareAgain(runFolder, services);
  return services.runner.run(folderOf(vscode.Uri.file(runFolder)), services.panel, async (signal) => {
    const run = await loadRun(runFolder);
    const limits = run.state.ending?.status === "finished" ? () => askLimits(run.state) : undefined;
    const { task, seed, surroundings } = await readySavedTask(run, services);
    const keepsSeed = Object.keys(task.targets).length > 0 && hasOtherSeed(run.state, seed);
    const detail =
      "The run can go on from the text that it began with. Your edits stay, and a review merges the two.";
    if (
      keepsSeed &&
      !(await vscode.window.showWarningMessage(
        "The prompt has changed since this run began.",
        { modal: true, detail },
        "Go On",
      ))
    )
      throw new vscode.CancellationError();
    return prepareResume(run, task, seed, surroundings, { signal, limits, keepsSeed });
  });
}
