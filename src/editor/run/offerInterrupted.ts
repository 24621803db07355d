import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { afterKill } from "../../record/lostCalls";
import { usageText } from "../../reports/summary";
import { isLocked } from "../../runs/lock";
import { savedRunFolders } from "../../runs/runFolders";
import type { CommandName } from "../names";
import type { Services } from "../services";
import { asPlainText } from "../views/problemReporter";
import type { RunLibrary } from "./runLibrary";

const CLOSING_SECONDS = 15;

/** At start-up: offers each folder's newest run, once, if it was cut short by a reload or a crash. */
export async function offerInterrupted({ library, memory }: Services): Promise<void> {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const folder = await newestSearchIn(uri.fsPath, library);
    if (folder === undefined) continue;
    // After a reload, the window that was closed may take a moment to let go.
    for (let seconds = 0; seconds < CLOSING_SECONDS && isLocked(folder); seconds++) await sleep(1000);
    if ((await library.summaryOf(folder)).phase !== "interrupted") continue;
    const { journal, state } = await library.open(folder);
    const [key, mark] = [`offered ${uri.toString()}`, `${folder} ${state.events}`];
    if (memory.get(key) === mark) continue;
    await memory.update(key, mark);
    const message = `The run of ${journal.header.task ?? "a prompt"} was interrupted after ${usageText(afterKill(state))}. Nothing of it is lost.`;
    void vscode.window.showInformationMessage(asPlainText(message), "Resume").then((pressed) => {
      if (pressed) void vscode.commands.executeCommand("gepa.resume" satisfies CommandName, folder);
    });
  }
}

/** The scoring of a mix can't be resumed, and must not hide the run that it came from. */
async function newestSearchIn(workspace: string, library: RunLibrary): Promise<string | undefined> {
  for (const folder of await savedRunFolders(workspace))
    if (!(await library.summaryOf(folder)).mix) return folder;
  return undefined;
}
