import { basename } from "node:path";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import { candidateScoreText } from "../../reports/scores";
import { warmUp } from "../../reports/warmUp";
import { Journal } from "../../runs/journal";
import { savedRunFolders } from "../../runs/runFolders";
import { choose } from "../setup/questions";
import type { RunLibrary } from "./runLibrary";
import type { Run } from "./runner";

export async function loadRun(runFolder: string): Promise<Run> {
  const run = await Journal.load(runFolder);
  await warmUp(run.state);
  return { ...run, isLive: false };
}

export async function chooseSavedRun(library: RunLibrary): Promise<Run> {
  return library.open(await chooseRunFolder());
}

export async function chooseRunFolder(): Promise<string> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const runFolders = (await Promise.all(folders.map(({ uri }) => savedRunFolders(uri.fsPath)))).flat();
  if (runFolders.length === 0)
    throw new Problem(
      "input",
      "There are no runs yet. Right-click a prompt and choose Optimize this prompt.",
    );
  return choose(
    "Which run?",
    runFolders.map((folder) => ({ label: basename(folder), value: folder })),
    "Newest first",
  );
}

export function chooseCandidate({ state }: Run): Promise<string> {
  const choices = state.candidates
    .filter(({ origin }) => origin !== "trial")
    .map((candidate) => ({
      label: candidate.id,
      description: candidate.admitted ? candidateScoreText(state, candidate) : "not kept",
      detail: candidate.reason,
      value: candidate.id,
    }));
  return choose("Which candidate?", choices);
}
