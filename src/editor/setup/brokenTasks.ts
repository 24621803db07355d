import { existsSync } from "node:fs";
import { settingOf, type Target } from "../../targets/target";
import { entriesOf, readTargets, readTask } from "../../tasks/settings/readSettings";
import { uriInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { choose } from "./questions";

/**
 * A prompt may seem to have no task only because its task has a fault, or names a file that has moved.
 * Throws that fault, or resolves to the task that the user has moved here, if any.
 */
export async function taskMeantFor(draft: SettingsDraft, target: Target): Promise<string | undefined> {
  const readable = readTargets(draft.raw);
  for (const [name, task] of entriesOf(draft.raw, "gepa.tasks"))
    if (!readable.some((one) => one.task === name) && JSON.stringify(task).includes(`"${target.file}`))
      readTask(draft.raw, name, process.env);

  const lost = readable.filter((one) => !existsSync(uriInFolder(draft.folder, one.target.file).fsPath));
  if (lost.length === 0) return undefined;
  const moved = await choose("Is this the prompt of a task whose file is missing?", [
    { label: "No, it needs a new task", value: undefined },
    ...lost.map((one) => ({
      label: one.task,
      description: `move it here from ${one.target.file}`,
      value: one,
    })),
  ]);
  if (!moved) return undefined;
  const { frozen, maxLength } = moved.target;
  draft.set(moved.path, settingOf({ ...target, frozen, maxLength }));
  return moved.task;
}
