import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { replaceFile } from "../../replaceFile";
import { entriesOf } from "../../tasks/settings/readSettings";
import type { Services } from "../services";
import { chooseFolder, uriInFolder } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";
import { optimizePrompt } from "./optimizePrompt";

const NAME = "gepa-sample";

/** The walkthrough's first run: copies the jobs example into the workspace, and optimizes it. It overwrites nothing. */
export async function trySample(extensionUri: vscode.Uri, services: Services): Promise<string> {
  const folder = await chooseFolder(undefined);
  const [target, dataset] = [`${NAME}/prompt.md`, `${NAME}/reports.csv`];
  for (const file of [target, dataset]) {
    const [source, copy] = [
      vscode.Uri.joinPath(extensionUri, file.replace(NAME, "examples/jobs")),
      uriInFolder(folder, file),
    ];
    if (!existsSync(copy.fsPath)) replaceFile(copy.fsPath, await vscode.workspace.fs.readFile(source));
  }

  const draft = new SettingsDraft(folder, services.keys);
  const settings = {
    "gepa.evaluators": { type: "checks", checks: [{ type: "equals", ignoreCase: true }] },
    "gepa.tasks": {
      target,
      dataset,
      evaluator: NAME,
      taskModel: { temperature: 0 },
      budget: { maxCalls: 200 },
      objective: "Turn each rider's report into one line of the workshop's job list.",
    },
  };
  for (const key of ["gepa.evaluators", "gepa.tasks"] as const)
    if (!entriesOf(draft.raw, key).has(NAME)) draft.set([key, NAME], settings[key]);
  await draft.save();

  const prompt = uriInFolder(folder, target);
  await vscode.window.showTextDocument(prompt, { viewColumn: vscode.ViewColumn.One, preview: false });
  return optimizePrompt(prompt, NAME, services);
}
