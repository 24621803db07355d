import * as vscode from "vscode";
import { Problem } from "../../problem";
import { prepareTask } from "../run/prepareTask";
import type { Run } from "../run/runner";
import type { Services } from "../services";
import { folderOf } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";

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
    prepareTask(draft, name, services, signal, { earlier: first.components }),
  );
}
