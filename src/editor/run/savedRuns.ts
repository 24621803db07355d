import { basename } from "node:path";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import type { Candidate } from "../../record/events";
import { versionName } from "../../reports/names";
import { candidateScoreText } from "../../reports/scores";
import { warmUp } from "../../reports/warmUp";
import { Journal } from "../../runs/journal";
import { savedRunFolders } from "../../runs/runFolders";
import { labelOf } from "../../targets/target";
import { choose, type Choice } from "../setup/questions";
import { lensText } from "../views/lens";
import type { RunLibrary, RunSummary } from "./runLibrary";
import type { Run } from "./runner";

/** Each run in a list is read from disk. */
export const MOST_RUNS = 200;

export async function loadRun(runFolder: string): Promise<Run> {
  const run = await Journal.load(runFolder);
  await warmUp(run.state);
  return { ...run, isLive: false };
}

export async function chooseSavedRun(library: RunLibrary): Promise<Run> {
  return library.open(await chooseRunFolder(library));
}

export async function chooseRunFolder(library: RunLibrary): Promise<string> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const runFolders = (await Promise.all(folders.map(({ uri }) => savedRunFolders(uri.fsPath)))).flat();
  if (runFolders.length === 0)
    throw new Problem(
      "input",
      "There are no runs yet. Right-click a prompt and choose Optimize this prompt.",
    );
  const choices = async (): Promise<Choice<string>[]> => {
    const runs: RunSummary[] = [];
    for (const folder of runFolders.slice(0, MOST_RUNS)) runs.push(await library.summaryOf(folder));
    return runs.map((run) => ({
      label: lensText(taskOf(run)),
      description: timeOf(run),
      detail: lensText(run.short),
      value: run.folder,
    }));
  };
  return choose("Which run?", choices(), "Newest first");
}

export function taskOf({ header }: RunSummary): string {
  const [target] = Object.values(header?.targets ?? {});
  return header?.task ?? (target ? labelOf(target) : "Other runs");
}

/** In the user's own time zone. */
export function timeOf({ time, folder }: RunSummary): string {
  if (time === undefined) return basename(folder);
  return new Date(time).toLocaleString(vscode.env.language, { dateStyle: "medium", timeStyle: "short" });
}

/** The best comes first, and the user's own prompt last. */
export function chooseCandidate({ state }: Run): Promise<string> {
  const rank = ({ id, origin }: Candidate): number => (origin === "seed" ? 2 : id === state.leaderId ? 0 : 1);
  const choices = state.candidates
    .toSorted((one, other) => rank(one) - rank(other))
    .filter(({ origin }) => origin !== "trial")
    .map((candidate) => ({
      label: versionName(state, candidate.id),
      description: candidate.admitted ? candidateScoreText(state, candidate) : "dropped",
      detail: candidate.reason,
      value: candidate.id,
    }));
  return choose("Which version?", choices);
}
