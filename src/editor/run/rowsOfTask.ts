import { Seed } from "../../tasks/build/seed";
import { loadTaskRows, type TaskRows } from "../../tasks/build/taskRows";
import { testsetsIn, type Task } from "../../tasks/settings/readSettings";
import { readInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";

/** A task's rows as a run would divide them. It asks nothing and saves nothing. */
export async function rowsOfTask({ folder, raw }: SettingsDraft, task: Task): Promise<TaskRows> {
  const seed = await Seed.load(task.targets, (file) => readInFolder(folder, file));
  return loadTaskRows(task, folder.uri.fsPath, { seed, testsets: testsetsIn(raw) });
}
