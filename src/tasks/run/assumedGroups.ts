import { leastWins } from "../../engine/verdict/signFlip";
import { Problem } from "../../problem";
import { unitOf, type Row } from "../../record/row";
import { levelOf } from "../../record/verdict";
import { counted } from "../../text/figures";
import { hashOfIds } from "../build/conditions";
import type { LoadedTask } from "../build/loadTask";
import { loadTaskRows, type TaskRows } from "../build/taskRows";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";

// Rows are grouped by default, and nobody asked for that. It must neither doom a new run nor strand a saved one.

/** Throws if only that grouping leaves too few sealed units for any win. */
export async function requireRoomToWin(loaded: LoadedTask, surroundings: Surroundings): Promise<void> {
  const { task, taskRows } = loaded;
  const [column, needed] = [taskRows.split?.assumedGroup, leastWins(levelOf(1))];
  const grouped = unitCountOf(taskRows.sealed);
  if (column === undefined || grouped >= needed) return;
  const apart = unitCountOf((await ungroupedRows(loaded, surroundings)).sealed);
  if (apart < needed) return;
  throw new Problem(
    "input",
    `Rows that share a value in the column "${column}" count as one. That leaves ${counted(grouped, "sealed group")}, and confirming a gain takes ${needed}, so nothing was spent. If new inputs will have these same values, set the task's columns.group to "none" (--set columns.group=none), which tests on ${apart} rows. To keep the groups and run all the same, set it to "${column}".`,
    { action: "editSetting", path: ["gepa.tasks", task.name ?? "", "columns", "group"] },
  );
}

export interface OwnSplit {
  task: Task;
  /** How many of the run's sealed rows reach the model as a searched row does. They are not tested. */
  twins: number;
  warnings: string[];
}

/**
 * The task as it splits rows for a run that began before they were grouped, if that gives the run's own sealed rows.
 * @param sealedRows the run's condition of that name
 */
export async function ownSplitOf(
  loaded: LoadedTask,
  sealedRows: string | undefined,
  surroundings: Surroundings,
): Promise<OwnSplit | undefined> {
  if (![undefined, "none"].includes(loaded.task.columns?.group)) return undefined;
  const { sealed, split } = await ungroupedRows(loaded, surroundings);
  const own = [sealed, split?.sealedBefore ?? []].find((rows) => hashOfIds(rows) === sealedRows);
  if (!own) return undefined;
  const [column, twins] = [loaded.taskRows.split?.assumedGroup, own.length - sealed.length];
  if (sealed.length === 0 && twins > 0)
    throw new Problem(
      "input",
      "Every sealed row of this run reaches the model as a searched row does, so it can't be tested. Add new rows, and start a new run.",
    );
  const warnings = [
    column !== undefined &&
      `This run began with no groups, and keeps its split. Sealed and searched rows share values in the column "${column}", so its verdict says nothing of new ones.`,
    twins > 0 &&
      `The verdict leaves out ${counted(twins, "sealed row")} that the model is sent just as it is a searched row.`,
  ].filter((warning) => warning !== false);
  return { task: ungrouped(loaded.task), twins, warnings };
}

function ungroupedRows({ task, seed }: LoadedTask, { folder, testsets }: Surroundings): Promise<TaskRows> {
  return loadTaskRows(ungrouped(task), folder, { seed, testsets });
}

function ungrouped(task: Task): Task {
  return { ...task, columns: { ...task.columns, group: "none" } };
}

function unitCountOf(rows: readonly Row[]): number {
  return new Set(rows.map(unitOf)).size;
}
