import * as vscode from "vscode";
import type { SavedRun } from "../../runs/journal";
import { Seed } from "../../tasks/build/seed";
import { withProjectModel } from "../../tasks/promptfoo/projectModel";
import { savedTask } from "../../tasks/run/savedTask";
import type { Services } from "../services";
import { choose } from "../setup/questions";
import { folderOf, readToScore } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";
import type { ReadyTask } from "./readyTask";
import { surroundingsOf } from "./surroundings";

/** A saved run's task, once the user has approved whatever it would run. */
export async function readySavedTask(
  { journal }: SavedRun,
  { keys, approvals }: Services,
): Promise<ReadyTask> {
  const draft = new SettingsDraft(folderOf(vscode.Uri.file(journal.folder)), keys);
  const { folder } = draft;
  const task = savedTask(journal.header, draft.raw, folder.uri.fsPath, process.env, true);
  await approvals.require(task, folder);
  const seed =
    Object.keys(task.targets).length > 0
      ? await Seed.load(task.targets, (file) => readToScore(folder, file))
      : Seed.ofText("");
  const surroundings = { ...surroundingsOf(draft), approve: approvals.askerFor(folder) };
  if (!journal.header.endpoint) return withProjectModel({ task, seed, surroundings }, () => draft.providers);

  const providers = [...draft.providers.values()].filter(({ baseUrl }) => baseUrl !== "");
  const provider = await choose(
    "Which provider has this run's models?",
    providers.map(({ name, baseUrl }) => ({ label: name, description: baseUrl, value: name })),
    "It was started with --base-url, which a run doesn't keep",
  );
  const lookUp: typeof surroundings.models.lookUp = (name) =>
    surroundings.models.lookUp(name.startsWith("claude-code/") ? name : `${provider}/${name}`);
  const models = { ...surroundings.models, lookUp };
  return withProjectModel({ task, seed, surroundings: { ...surroundings, models } }, () => undefined);
}
