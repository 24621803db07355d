import { once } from "node:events";
import * as vscode from "vscode";
import type { Components } from "../engine/events";
import { Problem } from "../problem";
import { prepareRun, type PreparedRun } from "../tasks/prepareRun";
import { readTask } from "../tasks/readSettings";
import { checkCritic } from "./checkCritic";
import { offeringRows } from "./offerRows";
import { withReadyTask } from "./readyTask";
import type { Run, Runner } from "./runner";
import type { Services } from "./services";
import { SettingsDraft } from "./settingsDraft";
import { taskForPrompt } from "./taskForPrompt";
import { documentFor, folderOf, selectionIn } from "./workspace";

/**
 * "Optimize this prompt", from the click to the run's end. Resolves to the run's folder.
 * @param wanted a task to run, or null for the file's own prompt wherever the cursor is
 */
export async function optimizePrompt(
  uri: vscode.Uri | undefined,
  wanted: string | null | undefined,
  services: Services,
): Promise<string> {
  const document = await documentFor(uri);
  const selection = wanted === null ? undefined : selectionIn(document);
  const draft = new SettingsDraft(folderOf(document.uri), services.keys);
  return services.runner.run(draft.folder, services.panel, async (signal) => {
    // With no editor open, the panel would take the file's place and not stand beside it.
    if (vscode.window.visibleTextEditors.length === 0) await vscode.window.showTextDocument(document);
    const { name, isDrafted } =
      typeof wanted === "string"
        ? { name: wanted, isDrafted: false }
        : await taskForPrompt(draft, document, selection);
    if (isDrafted) await checkCritic(draft, name, services, "Start the run");
    const prepared = await prepareTask(draft, name, services, signal);
    return offeringRows(
      prepared,
      readTask(draft.raw, name, process.env),
      draft.folder,
      services.runner,
      services.memory,
    );
  });
}

/** Scores what a run's targets hold now beside its seed, as a run of its own. */
export function scoreMix({ journal, state }: Run, services: Services): Promise<string> {
  const { task: name } = journal.header;
  const [first] = state.candidates;
  if (name === undefined || !first)
    throw new Problem(
      "input",
      "This run came from no task in the settings, so there is no evaluator to score with.",
    );
  const draft = new SettingsDraft(folderOf(vscode.Uri.file(journal.folder)), services.keys);
  return services.runner.run(draft.folder, services.panel, (signal) =>
    prepareTask(draft, name, services, signal, first.components),
  );
}

/** @param earlier a seed to score the present text against, with no search */
export function prepareTask(
  draft: SettingsDraft,
  name: string,
  services: Services,
  signal: AbortSignal,
  earlier?: Components,
): Promise<PreparedRun> {
  return withReadyTask(draft, name, services, ({ task, seed, surroundings }) => {
    if (earlier && Object.keys(earlier).join() !== Object.keys(seed.texts).join())
      throw new Problem("input", `The task ${name} has other targets now than it had in that run.`);
    const onDoubt = (message: string): Promise<void> => askToGoOn(message, services.runner, signal);
    const scored = earlier && { seed: earlier, mix: seed.texts };
    return prepareRun(task, seed, { ...surroundings, onDoubt }, { signal, scored });
  });
}

async function askToGoOn(message: string, runner: Runner, signal: AbortSignal): Promise<void> {
  const asked = vscode.window.showWarningMessage(message, "Stop", "Go On Anyway");
  const pressed = await Promise.race([asked, once(signal, "abort")]);
  if (pressed !== "Go On Anyway") runner.stop();
}
