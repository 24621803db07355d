import assert from "node:assert/strict";
import * as vscode from "vscode";
import { ROWS_CSV } from "../support/parcels";
import { startScriptedModel } from "../support/scriptedModel";

const folder = vscode.workspace.workspaceFolders![0].uri;

export async function createFile(name: string, text: string): Promise<vscode.Uri> {
  const uri = vscode.Uri.joinPath(folder, name);
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  return uri;
}

export async function onDisk(uri: vscode.Uri): Promise<string> {
  return Buffer.from(await vscode.workspace.fs.readFile(uri)).toString();
}

export async function textOf(uri: vscode.Uri): Promise<string> {
  return (await vscode.workspace.openTextDocument(uri)).getText();
}

export async function type(uri: vscode.Uri, line: number, text: string, column = 0) {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(uri, new vscode.Position(line, column), text);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** Starts the scripted model, and points the user's settings and the workspace's at it. */
export async function useScriptedModel() {
  const model = await startScriptedModel();
  const settings = vscode.workspace.getConfiguration("gepa");
  await createFile("rows.csv", ROWS_CSV);
  await settings.update("providers", { scripted: { baseUrl: model.url } }, vscode.ConfigurationTarget.Global);
  await settings.update("taskModel", "scripted/task");
  await settings.update("reflectionModel", "scripted/reflect");
  await settings.update("evaluators", { labels: { type: "checks", checks: [{ type: "equals" }] } });
  return model;
}

export async function setTask(target: unknown, more = {}) {
  await vscode.workspace.getConfiguration("gepa").update("tasks", {
    parcels: { target, dataset: "rows.csv", evaluator: "labels", mode: "multi-task", ...more },
  });
}

/** Resolves to the run's folder. */
export async function optimize(uri: vscode.Uri): Promise<string> {
  const runFolder = await vscode.commands.executeCommand<string>("gepa.optimize", uri);
  assert.ok(runFolder, "The run failed.");
  return runFolder;
}

/** Resolves to the preview's URI. */
export async function review(runFolder: string, candidateId = "c1"): Promise<vscode.Uri> {
  await vscode.commands.executeCommand("gepa.reviewCandidate", runFolder, candidateId);
  const [preview] = openPreviews();
  assert.ok(preview, "No review opened.");
  return preview;
}

export function openPreviews(): vscode.Uri[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputTextDiff ? input.modified : []));
}

export async function closeEverything() {
  await vscode.workspace.saveAll();
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
}
