import { once } from "node:events";
import * as vscode from "vscode";
import type { Components } from "../engine/events";
import { emptyIn } from "../engine/opening";
import { resolveModel } from "../models/providers";
import { Problem } from "../problem";
import { prepareRun, type PreparedRun } from "../tasks/prepareRun";
import { readTask } from "../tasks/readSettings";
import { Seed } from "../tasks/seed";
import type { Surroundings } from "../tasks/taskEvaluator";
import type { Keys } from "./keys";
import { offeringRows } from "./offerRows";
import type { RunPanel } from "./panel";
import type { Run, Runner } from "./runner";
import { SettingsDraft } from "./settingsDraft";
import { ask } from "./setup/questions";
import { askObjective, chooseMissingModels, type ChosenTask } from "./setup/setUpTask";
import { taskForPrompt } from "./taskForPrompt";
import { documentFor, folderOf, readInFolder, selectionIn } from "./workspace";

export interface Services {
  keys: Keys;
  runner: Runner;
  panel: RunPanel;
  approvals: vscode.Memento;
}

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
    const chosen =
      typeof wanted === "string"
        ? { name: wanted, approved: false }
        : await taskForPrompt(draft, document, selection);
    const prepared = await prepareTask(draft, chosen, services, signal);
    return offeringRows(
      prepared,
      readTask(draft.raw, chosen.name, process.env),
      draft.folder,
      services.runner,
      services.approvals,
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
    prepareTask(draft, { name, approved: false }, services, signal, first.components),
  );
}

/** Asks for whatever the task still lacks. @param earlier a seed to score the present text against, with no search */
async function prepareTask(
  draft: SettingsDraft,
  { name, approved }: ChosenTask,
  { runner, approvals }: Services,
  signal: AbortSignal,
  earlier?: Components,
): Promise<PreparedRun> {
  const task = readTask(draft.raw, name, process.env);
  const seed = await Seed.load(task.targets, (file) => readInFolder(draft.folder, file));
  if (earlier && Object.keys(earlier).join() !== Object.keys(seed.texts).join())
    throw new Problem("input", `The task ${name} has other targets now than it had in that run.`);
  if (emptyIn(seed.texts).length > 0 && task.objective === undefined)
    draft.set(["gepa.tasks", name, "objective"], await askObjective(true));
  await chooseMissingModels(draft, task.evaluator.type === "checks", task);
  if (task.evaluator.type === "command")
    await approveCommand("evaluator", task.evaluator.command, draft.folder, approved, approvals);
  if (task.validator !== undefined)
    await approveCommand("validator", task.validator, draft.folder, false, approvals);

  const surroundings = {
    ...surroundingsOf(draft),
    onDoubt: (message: string) => askToGoOn(message, runner, signal),
  };
  const scored = earlier && { seed: earlier, mix: seed.texts };
  return prepareAndSave(draft, name, signal, () =>
    prepareRun(readTask(draft.raw, name, process.env), seed, surroundings, signal, scored),
  );
}

async function askToGoOn(message: string, runner: Runner, signal: AbortSignal): Promise<void> {
  const asked = vscode.window.showWarningMessage(message, "Stop", "Go On Anyway");
  const pressed = await Promise.race([asked, once(signal, "abort")]);
  if (pressed !== "Go On Anyway") runner.stop();
}

/** A repository can name any command, so each is shown once before it first runs, and again when it changes. */
async function approveCommand(
  role: "evaluator" | "validator",
  command: string,
  folder: vscode.WorkspaceFolder,
  justTyped: boolean,
  approvals: vscode.Memento,
): Promise<void> {
  const key = JSON.stringify(["approved", folder.uri.toString(), command]);
  if (approvals.get(key)) return;
  const detail = `${command}\n\nIt runs in ${folder.name} with your permissions, once for each ${role === "evaluator" ? "evaluation" : "proposal"}. If it executes the candidate, it executes model-written code.`;
  if (
    !justTyped &&
    !(await vscode.window.showWarningMessage(`Run this workspace's ${role}?`, { modal: true, detail }, "Run"))
  ) {
    throw new vscode.CancellationError();
  }
  await approvals.update(key, true);
}

/** The answers are saved even if the task turns out faulty, so that mending it doesn't mean giving them again. */
async function prepareAndSave(
  draft: SettingsDraft,
  name: string,
  signal: AbortSignal,
  prepare: () => Promise<PreparedRun>,
): Promise<PreparedRun> {
  try {
    const prepared = await prepare();
    await draft.save();
    return prepared;
  } catch (error) {
    if (error instanceof Problem && error.remedy?.action === "setVariable") {
      const variable = error.remedy.name;
      const value = await ask(`What fills {{${variable}}}?`, {
        prompt: "No column has that name, so every row gets this value.",
      });
      draft.set(["gepa.tasks", name, "variables", variable], value);
      return prepareAndSave(draft, name, signal, prepare);
    }
    if (!signal.aborted) await draft.save();
    throw error;
  }
}

function surroundingsOf(draft: SettingsDraft): Surroundings {
  return {
    folder: draft.folder.uri.fsPath,
    env: process.env,
    models: {
      lookUp: async (name) => {
        const { provider, model } = resolveModel(name, draft.providers);
        return { endpoint: await draft.endpointOf(provider), model };
      },
    },
  };
}
