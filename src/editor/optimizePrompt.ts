import * as vscode from "vscode";
import { resolveModel } from "../models/providers";
import { Problem } from "../problem";
import { textOf } from "../targets/target";
import { prepareRun, type PreparedRun } from "../tasks/prepareRun";
import { readTask } from "../tasks/readSettings";
import type { Surroundings } from "../tasks/taskEvaluator";
import type { Keys } from "./keys";
import { offeringRows } from "./offerRows";
import type { RunPanel } from "./panel";
import type { Runner } from "./runner";
import { SettingsDraft } from "./settingsDraft";
import { ask } from "./setup/questions";
import { askObjective, chooseMissingModels } from "./setup/setUpTask";
import { taskForPrompt } from "./taskForPrompt";
import { folderOf, textOfDocument } from "./workspace";

export interface Services {
  keys: Keys;
  runner: Runner;
  panel: RunPanel;
  approvals: vscode.Memento;
}

/** "Optimize this prompt", from the click to the run's end. Resolves to the run's folder. */
export async function optimizePrompt(
  uri: vscode.Uri | undefined,
  { keys, runner, panel, approvals }: Services,
): Promise<string> {
  const editor = vscode.window.activeTextEditor;
  const file = uri ?? editor?.document.uri;
  if (!file) throw new Problem("input", "Open the file that holds the prompt first.");
  const selection = editor?.document.uri.toString() === file.toString() ? editor.selection : undefined;
  const draft = new SettingsDraft(folderOf(file), keys);

  return runner.run(draft.folder, panel, async (signal) => {
    const document = await vscode.workspace.openTextDocument(file).then(undefined, () => {
      throw new Problem("input", `${vscode.workspace.asRelativePath(file)} can't be opened as text.`);
    });
    // With no editor open, the panel would take the file's place and not stand beside it.
    if (vscode.window.visibleTextEditors.length === 0) await vscode.window.showTextDocument(document);
    const { name, approved } = await taskForPrompt(draft, document, selection);
    const task = readTask(draft.raw, name, process.env);
    const seed = textOf(task.target, textOfDocument(document));
    if (seed.trim() === "" && task.objective === undefined)
      draft.set(["gepa.tasks", name, "objective"], await askObjective(true));
    await chooseMissingModels(draft, task.evaluator.type === "checks", task);
    if (task.evaluator.type === "command")
      await approveCommand("evaluator", task.evaluator.command, draft.folder, approved, approvals);
    if (task.validator !== undefined)
      await approveCommand("validator", task.validator, draft.folder, false, approvals);
    const prepared = await prepareAndSave(draft, name, seed, signal);
    return offeringRows(prepared, task, draft.folder, runner, approvals);
  });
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
  seed: string,
  signal: AbortSignal,
): Promise<PreparedRun> {
  try {
    const prepared = await prepareRun(
      readTask(draft.raw, name, process.env),
      seed,
      surroundingsOf(draft),
      signal,
    );
    await draft.save();
    return prepared;
  } catch (error) {
    if (error instanceof Problem && error.remedy?.action === "setVariable") {
      const variable = error.remedy.name;
      const value = await ask(`What fills {{${variable}}}?`, {
        prompt: "No column has that name, so every row gets this value.",
      });
      draft.set(["gepa.tasks", name, "variables", variable], value);
      return prepareAndSave(draft, name, seed, signal);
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
