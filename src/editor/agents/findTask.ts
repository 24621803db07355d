import * as vscode from "vscode";
import { BUDGET_SIZES } from "../../ledger/budget";
import { Problem } from "../../problem";
import { limitsText } from "../../reports/figures";
import { labelOf } from "../../targets/target";
import { nameOfModel } from "../../tasks/settings/modelSettings";
import { readTargets, readTask } from "../../tasks/settings/readSettings";
import type { Keys } from "../workspace/keys";
import { SettingsDraft } from "../workspace/settingsDraft";

export interface FoundTask {
  /** The settings as they were when it was found, so that what is run is what was approved. */
  draft: SettingsDraft;
  name: string;
}

/** By its name, or else its target's file, or else the only one. An error lists the choices, for the agent to try again. */
export function findTask(wanted: string | undefined, keys: Keys): FoundTask {
  const all = (vscode.workspace.workspaceFolders ?? []).flatMap((folder) => {
    const draft = new SettingsDraft(folder, keys);
    const targets = readTargets(draft.raw);
    return [...new Set(targets.map(({ task }) => task))].map((name) => {
      const files = targets.flatMap(({ task, target }) => (task === name ? target.file : []));
      return { draft, name, files, fullName: `${folder.name}/${name}` };
    });
  });
  if (all.length === 0)
    throw new Problem(
      "input",
      "This workspace has no task. Ask the user to right-click the prompt and choose Optimize this prompt.",
    );
  const named = all.filter(({ name, fullName }) => wanted === name || wanted === fullName);
  const [only, other] =
    named.length > 0 ? named : all.filter(({ files }) => !wanted || files.includes(wanted));
  if (only && !other) return only;
  const isOneFolder = vscode.workspace.workspaceFolders?.length === 1;
  const choices = all.map(
    ({ name, fullName, files }) => `${isOneFolder ? name : fullName} (${files.join(", ")})`,
  );
  throw new Problem("input", `Name one of these tasks: ${choices.join("; ")}.`);
}

/** All that decides what a call can cost. */
export function termsOf({ draft, name }: FoundTask): string {
  const task = readTask(draft.raw, name, process.env);
  const { targets, budget = {}, evaluators } = task;
  const size = typeof budget === "string" ? `about ${BUDGET_SIZES[budget]} proposals` : limitsText(budget);
  const critics = evaluators.map(({ settings }) => (settings.type === "critic" ? settings.model : undefined));
  const ofProject = task.promptfoo && `the provider of ${task.promptfoo.config}`;
  const names = [task.taskModel ?? ofProject, task.criticModel, ...critics, task.reflectionModel].map(
    nameOfModel,
  );
  const models = [...new Set(names)].filter(Boolean).join(", ");
  const where = Object.values(targets).map(labelOf).join(", ");
  const scorers = evaluators.map((one) => `${one.name} (${one.settings.type})`).join(", ");
  return `The task ${name} (${where}) may use up to ${size || "the standard budget"}${models && `, on ${models}`}. An evaluation runs each search row once, and a comparison once on each side. It is scored by ${scorers}.`;
}
