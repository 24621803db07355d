import { DEFAULT_COLUMNS, type Columns } from "../datasets/columns";
import { loadRows } from "../datasets/loadRows";
import type { Setup } from "../engine/events";
import { NO_ROW, type Row } from "../engine/row";
import { Problem } from "../problem";
import { counted } from "../reports/figures";
import type { Task } from "./readSettings";

export interface TaskRows {
  mode: Setup["mode"];
  /** What the reflection model is shown. */
  training: Row[];
  /** What candidates are compared on. */
  validation: Row[];
  warnings: string[];
}

const GENERALIZE_FROM = 20;
/** Every kept candidate runs on all of them, so more would cost much and tell little. */
const MOST_VALIDATION_ROWS = 200;

export async function loadTaskRows(task: Task, folder: string): Promise<TaskRows> {
  const { mode = "auto" } = task;
  const refuse = (cause: string): Problem =>
    new Problem("input", cause, { action: "editSetting", path: ["gepa.tasks", task.name ?? ""] });
  if (task.dataset === undefined) {
    if (task.valset !== undefined) throw refuse("A valset needs a dataset to go with it.");
    if (mode !== "auto") throw refuse(`The ${mode} mode needs a dataset.`);
    return { mode: "single-task", training: [NO_ROW], validation: [NO_ROW], warnings: [] };
  }

  const { rows, warnings } = await loadRows(folder, task.dataset, task.columns);
  if (task.valset !== undefined) {
    if (mode === "multi-task")
      throw refuse("The multi-task mode compares candidates on the dataset itself, so it takes no valset.");
    const valset = await loadRows(folder, task.valset, task.columns);
    const trainingIds = new Set(rows.map(({ id }) => id));
    const shared = valset.rows.filter(({ id }) => trainingIds.has(id)).length;
    const overlap = shared
      ? [`The valset shares ${counted(shared, "row")} with the dataset, which flatters its scores.`]
      : [];
    return {
      mode: "generalize",
      training: byId(rows),
      validation: byId(valset.rows),
      warnings: [...warnings, ...valset.warnings, ...overlap],
    };
  }

  const ordered = byId(rows);
  if (mode === "multi-task" || (mode === "auto" && rows.length < GENERALIZE_FROM)) {
    return { mode: "multi-task", training: ordered, validation: ordered, warnings };
  }
  if (rows.length < 2) throw refuse("The generalize mode needs at least two rows.");
  const cut = Math.min(Math.floor(rows.length / 2), MOST_VALIDATION_ROWS);
  return { mode: "generalize", training: ordered.slice(cut), validation: ordered.slice(0, cut), warnings };
}

export function columnsOf(task: Task): Columns {
  return {
    input: task.columns?.input ?? DEFAULT_COLUMNS.input,
    expected: task.columns?.expected ?? DEFAULT_COLUMNS.expected,
  };
}

/** Ids are hashes, so this is a shuffle that the order of the file can't change. Files are often sorted by label. */
function byId(rows: readonly Row[]): Row[] {
  return rows.toSorted((one, other) => (one.id < other.id ? -1 : 1));
}
