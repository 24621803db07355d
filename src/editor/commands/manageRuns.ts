import { basename } from "node:path";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import { replaceFile } from "../../replaceFile";
import { replayText } from "../../reports/replayText";
import { formatOfFile, runReport } from "../../reports/runReport";
import { isLocked } from "../../runs/lock";
import { savedRunFolders, stagedFolders, workFolders } from "../../runs/runFolders";
import { replayRun, type Replay } from "../../tasks/evaluate/replayRun";
import { readySavedTask } from "../run/readySavedTask";
import { loadRun } from "../run/savedRuns";
import { todayOf } from "../run/today";
import type { Services } from "../services";
import { choose } from "../setup/questions";
import { withProgress } from "../views/progress";
import { folderOf, uriInFolder } from "../workspace/documents";

export async function exportRun(runFolder: string, { library, keys }: Services): Promise<void> {
  const [ending, withRows] = await choose<[string, boolean]>("Export as what?", [
    {
      label: "Markdown",
      description: "for a pull request, with no text from your rows",
      value: ["md", false],
    },
    {
      label: "Markdown with rows",
      description: "also those that were fixed and broken",
      value: ["md", true],
    },
    { label: "CSV", description: "every evaluation of the search", value: ["csv", true] },
  ]);
  const run = await library.open(runFolder);
  const report = await runReport(run, formatOfFile(`.${ending}`), await todayOf(run, keys), withRows);
  const defaultUri = uriInFolder(folderOf(vscode.Uri.file(runFolder)), `${basename(runFolder)}.${ending}`);
  const uri = await vscode.window.showSaveDialog({ defaultUri });
  if (!uri) return;
  // From a remote window the user may choose a place on their own machine, which only VS Code reaches.
  if (uri.scheme === "file") replaceFile(uri.fsPath, report);
  else await vscode.workspace.fs.writeFile(uri, Buffer.from(report));
  await vscode.window.showTextDocument(uri);
}

export async function deleteRun(runFolder: string, { library, panel }: Services): Promise<void> {
  const { fsPath } = folderOf(vscode.Uri.file(runFolder)).uri;
  const own = await Promise.all([
    savedRunFolders(fsPath),
    stagedFolders(fsPath),
    workFolders(fsPath, "comparison"),
  ]);
  if (!own.flat().includes(runFolder))
    throw new Problem("input", `${runFolder} is not among this workspace's runs.`);
  const detail = `${basename(runFolder)}\n\nIts candidates and scores are gone for good. Its try on the sealed rows still counts.`;
  if (!(await vscode.window.showWarningMessage("Delete this run?", { modal: true, detail }, "Delete")))
    return;
  if (isLocked(runFolder)) throw new Problem("input", "This run is going on. Stop it first.");
  await vscode.workspace.fs.delete(vscode.Uri.file(runFolder), { recursive: true });
  panel.forget(runFolder);
  library.refresh();
}

/** "Replay": one run's winner, or those that the user ticks. */
export async function replayRuns(runFolder: string | undefined, services: Services): Promise<void> {
  const replays: Replay[] = [];
  for (const folder of runFolder === undefined ? await chooseWinners(services) : [runFolder]) {
    const run = await loadRun(folder);
    const { task, seed, surroundings } = await readySavedTask(run, services);
    replays.push(
      await withProgress(`Replaying ${basename(folder)}`, (signal) =>
        replayRun(run, task, seed, surroundings, { signal, earlier: replays }),
      ),
    );
    // After each, so that a later one's error loses nothing.
    await services.reports.show("Replay", replayText(replays));
  }
}

async function chooseWinners({ library, keys }: Services): Promise<string[]> {
  const choices: (vscode.QuickPickItem & { folder: string })[] = [];
  const runIds = new Set<string>();
  for (const { uri } of vscode.workspace.workspaceFolders ?? [])
    for (const folder of [...(await stagedFolders(uri.fsPath)), ...(await savedRunFolders(uri.fsPath))]) {
      const { hasWinner, short, header, sentence } = await library.summaryOf(folder);
      // A staged result has its run's id, and its verdict unless that run has gone on since.
      const id = `${header?.id ?? folder} ${sentence}`;
      if (!hasWinner || runIds.has(id)) continue;
      runIds.add(id);
      const today = header?.staged ? await todayOf(await library.open(folder), keys) : {};
      const description = today.standing?.status === "stale" ? "stale" : short;
      choices.push({ label: basename(folder), description, folder });
    }
  if (choices.length === 0) throw new Problem("input", "No run has had a winner yet.");
  const options = {
    title: "GEPA: Replay which winners?",
    placeHolder: "Each costs as much as a verdict",
    canPickMany: true,
  } as const;
  return (await vscode.window.showQuickPick(choices, options))?.map(({ folder }) => folder) ?? [];
}
