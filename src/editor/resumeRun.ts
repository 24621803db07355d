import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { usageText } from "../reports/summary";
import { isLocked } from "../runs/lock";
import { savedRunFolders } from "../runs/runFolders";
import { hasOtherSeed, prepareResume, type SavedRun } from "../tasks/resumeRun";
import { savedTask } from "../tasks/savedTask";
import { Seed } from "../tasks/seed";
import type { CommandName } from "./names";
import { asPlainText } from "./problemReporter";
import type { ReadyTask } from "./readyTask";
import { loadRun } from "./savedRuns";
import type { Services } from "./services";
import { SettingsDraft } from "./settingsDraft";
import { choose } from "./setup/questions";
import { askLimits } from "./steerRun";
import { surroundingsOf } from "./surroundings";
import { folderOf, readInFolder } from "./workspace";

const CLOSING_SECONDS = 15;

/** "Resume": goes on with a saved run, whoever began it. A finished one needs more budget. */
export function resumeRun(runFolder: string, services: Services): Promise<string> {
  return services.runner.run(folderOf(vscode.Uri.file(runFolder)), services.panel, async (signal) => {
    const run = await loadRun(runFolder);
    const limits = run.state.ending?.status === "finished" ? await askLimits(run.state) : undefined;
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

/** A saved run's task, once the user has approved whatever it would run. */
export async function readySavedTask(
  { journal }: SavedRun,
  { keys, approvals }: Services,
): Promise<ReadyTask> {
  const draft = new SettingsDraft(folderOf(vscode.Uri.file(journal.folder)), keys);
  const { folder } = draft;
  const task = savedTask(journal.header, draft.raw, folder.uri.fsPath, process.env, true);
  await approvals.require(task, folder);
  const seed =
    Object.keys(task.targets).length > 0
      ? await Seed.load(task.targets, (file) => readInFolder(folder, file))
      : Seed.ofText("");
  const surroundings = surroundingsOf(draft);
  if (!journal.header.endpoint) return { task, seed, surroundings };

  const providers = [...draft.providers.values()].filter(({ baseUrl }) => baseUrl !== "");
  const provider = await choose(
    "Which provider has this run's models?",
    providers.map(({ name, baseUrl }) => ({ label: name, description: baseUrl, value: name })),
    "It was started with --base-url, which a run doesn't keep",
  );
  const lookUp: typeof surroundings.models.lookUp = (name) =>
    surroundings.models.lookUp(name.startsWith("claude-code/") ? name : `${provider}/${name}`);
  return { task, seed, surroundings: { ...surroundings, models: { ...surroundings.models, lookUp } } };
}

/** At start-up: offers each folder's newest run, once, if it was cut short by a reload or a crash. */
export async function offerInterrupted({ library, memory }: Services): Promise<void> {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const [folder] = await savedRunFolders(uri.fsPath);
    if (folder === undefined) continue;
    // After a reload, the window that was closed may take a moment to let go.
    for (let seconds = 0; seconds < CLOSING_SECONDS && isLocked(folder); seconds++) await sleep(1000);
    if ((await library.summaryOf(folder)).phase !== "interrupted") continue;
    const { journal, state } = await library.open(folder);
    const [key, mark] = [`offered ${uri.toString()}`, `${folder} ${state.events}`];
    if (memory.get(key) === mark) continue;
    await memory.update(key, mark);
    const message = `The run of ${journal.header.task ?? "a prompt"} was interrupted after ${usageText(state)}. Nothing of it is lost.`;
    void vscode.window.showInformationMessage(asPlainText(message), "Resume").then((pressed) => {
      if (pressed) void vscode.commands.executeCommand("gepa.resume" satisfies CommandName, folder);
    });
  }
}
