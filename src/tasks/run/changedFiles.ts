import { NoCredit, Problem, type Remedy } from "../../problem";
import { shellWord } from "../../shellWord";
import type { Task } from "../settings/readSettings";

const MOST_NAMED = 3;

/** Like an empty account, it pauses a run at once, since no later call could count either. */
class FilesChanged extends NoCredit {}

/** @param areRead a command is known to read one of them, so they can't be ignored */
export function changedWhileRunning(files: readonly string[], task: Task, areRead: boolean): Problem {
  const cause = `${listed(files)} changed during the run, and old and new scores can't be mixed. Undo that and resume, or start a new run.`;
  return areRead
    ? new FilesChanged(cause)
    : new FilesChanged(`${cause} ${wayOn(files, task)}`, remedyIn(task));
}

export function changedSinceStart(files: readonly string[], task: Task): Problem {
  return new Problem(
    "input",
    `This has changed since the run began: ${listed(files)}. A command may read any file, and old and new scores can't be mixed. Undo that, or start a new run. ${wayOn(files, task)}`,
    remedyIn(task),
  );
}

export function listed(files: readonly string[]): string {
  const more = files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : "";
  return files.toSorted().slice(0, MOST_NAMED).join(", ") + more;
}

function wayOn(files: readonly string[], { ignoreChanges = [] }: Task): string {
  const places = files.length > MOST_NAMED ? files.map((file) => file.replace(/\/.*/s, "")) : files;
  // The flag takes the setting's place, so it repeats what that holds.
  const all = [...new Set([ignoreChanges, places.toSorted()].flat())];
  const flags = all.map((place) => `--ignore-changes ${shellWord(place)}`).join(" ");
  return `If no command reads ${files.length > 1 ? "them" : "it"}, resume with ${flags}, or with the task's ignoreChanges set to ${JSON.stringify(all)}.`;
}

function remedyIn({ name = "" }: Task): Remedy {
  return { action: "editSetting", path: ["gepa.tasks", name, "ignoreChanges"] };
}
