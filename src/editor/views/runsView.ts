import { basename } from "node:path";
import * as vscode from "vscode";
import { todaySentence } from "../../reports/standingText";
import { savedRunFolders, stagedFolders, workFolders } from "../../runs/runFolders";
import type { CommandName } from "../names";
import type { RunSummary } from "../run/runLibrary";
import { MOST_RUNS, taskOf, timeOf } from "../run/savedRuns";
import { todayOf } from "../run/today";
import type { Services } from "../services";
import { lensText } from "./lens";

/** A command that is called from the view gets one of these. */
export class RunItem extends vscode.TreeItem {
  children?: RunItem[];
  runFolder?: string;
}

const ICONS: Record<RunSummary["phase"], string> = {
  running: "sync~spin",
  interrupted: "debug-disconnect",
  stopped: "debug-pause",
  finished: "circle-large-outline",
  damaged: "error",
};
const MOST_COMPARISONS = 10;

/** The Runs view: what awaits review, and then each task's runs, newest first. */
export async function runItems(services: Services): Promise<RunItem[]> {
  if (!vscode.workspace.isTrusted) return [];
  const [staged, groups] = [[] as RunItem[], [] as RunItem[]];
  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    for (const runFolder of await stagedFolders(folder.uri.fsPath))
      staged.push(...(await stagedItems(runFolder, services)));
    const byTask = new Map<string, RunItem[]>();
    for (const runFolder of (await savedRunFolders(folder.uri.fsPath)).slice(0, MOST_RUNS)) {
      const run = await services.library.summaryOf(runFolder);
      byTask.set(taskOf(run), [...(byTask.get(taskOf(run)) ?? []), itemOf(run, run.short, timeOf(run))]);
    }
    for (const [name, items] of byTask) groups.push(groupOf(`${folder.index} ${name}`, name, items));
    const compared = await comparisonItems(folder.uri.fsPath, services);
    if (compared.length > 0) groups.push(groupOf(`comparisons ${folder.index}`, "Comparisons", compared));
  }
  return [...(staged.length > 0 ? [groupOf("staged", "Awaiting review", staged)] : []), ...groups];
}

async function comparisonItems(workspace: string, { library }: Services): Promise<RunItem[]> {
  const folders = (await workFolders(workspace, "comparison")).slice(0, MOST_COMPARISONS);
  const runs = await Promise.all(folders.map((folder) => library.summaryOf(folder)));
  return runs.map((run) =>
    Object.assign(itemOf(run, `${taskOf(run)}: ${run.short}`, timeOf(run)), { contextValue: "comparison" }),
  );
}

/** None for a result that has been accepted. */
async function stagedItems(runFolder: string, { library, keys }: Services): Promise<RunItem[]> {
  const run = await library.summaryOf(runFolder);
  if (run.phase === "damaged") return [itemOf(run, basename(runFolder), run.short)];
  const opened = await library.open(runFolder);
  const { standing } = await todayOf(opened, keys);
  if (standing?.status === "accepted") return [];
  const item = itemOf(
    run,
    taskOf(run),
    standing?.status === "stale" ? `stale: ${standing.cause}` : run.short,
  );
  item.tooltip = todaySentence(opened.state, { standing });
  item.contextValue = "run staged winner";
  if (standing?.status === "stale") item.iconPath = new vscode.ThemeIcon("warning");
  return [item];
}

function itemOf(run: RunSummary, label: string, description: string): RunItem {
  const { folder, phase, sentence, isConfirmed, hasWinner } = run;
  const command: CommandName = "gepa.openRun";
  return Object.assign(new RunItem(lensText(label)), {
    id: folder,
    runFolder: folder,
    description: lensText(description),
    tooltip: sentence,
    iconPath: new vscode.ThemeIcon(isConfirmed ? "pass" : ICONS[phase]),
    contextValue: `run ${phase}${hasWinner ? " winner" : ""}`,
    command: { command, title: "Open", arguments: [folder] },
  });
}

function groupOf(id: string, label: string, children: RunItem[]): RunItem {
  return Object.assign(new RunItem(lensText(label), vscode.TreeItemCollapsibleState.Expanded), {
    id,
    children,
  });
}
