import * as vscode from "vscode";
import { Problem } from "../../problem";
import { nameOfModel, withModelReplaced } from "../../tasks/settings/modelSettings";
import { entriesOf, readTask } from "../../tasks/settings/readSettings";
import { isRecord } from "../../text/json";
import { loadRun } from "../run/savedRuns";
import type { Services } from "../services";
import { askModel } from "../setup/chooseModel";
import { asPlainText } from "../views/problemReporter";
import { folderOf } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";
import type { ChooseAim } from "./optimizePrompt";

/** "Move to Another Model…" asks for it. The task keeps its own until the user has seen the verdict. */
export const chooseNewModel: ChooseAim = async (draft, name) => {
  const own = nameOfModel(readTask(draft.raw, name, process.env).taskModel) ?? "the one that you use now";
  const hint = `The prompt is optimized for it, and tested against ${own}`;
  return { newModel: await askModel("task", draft, ["Which model do you want to move to?", hint]) };
};

/** Makes the model that a run moved to its task's own. */
export async function switchModel(runFolder: string, { keys }: Services): Promise<void> {
  const { journal, state } = await loadRun(runFolder);
  const [name, move] = [journal.header.task, state.setup?.move];
  if (!move) throw new Problem("input", "This run did not move to another model.");
  if (name === undefined || journal.header.endpoint)
    throw new Problem(
      "input",
      `This run's task or models were given by flags. Set the task model to ${move.to} yourself.`,
    );
  const draft = new SettingsDraft(folderOf(vscode.Uri.file(runFolder)), keys);
  const { newModel } = readTask(draft.raw, name, process.env);
  const written = entriesOf(draft.raw, "gepa.tasks").get(name);
  const own = isRecord(written) && isRecord(written.taskModel) ? written.taskModel : undefined;
  const isPlanned = newModel !== undefined && nameOfModel(newModel) === move.to;
  draft.set(["gepa.tasks", name, "taskModel"], withModelReplaced(own, isPlanned ? newModel : move.to));
  if (isPlanned) draft.set(["gepa.tasks", name, "newModel"], undefined);
  await draft.save();
  void vscode.window.showInformationMessage(
    asPlainText(`The task ${name} now runs on ${move.to}. Change the model in your own program too.`),
  );
}
