import type { KeyedRow } from "../../datasets/split";
import type { SearchRows } from "../../engine/plan";
import { Problem } from "../../problem";
import { NO_ROW, type Row } from "../../record/row";
import type { Task } from "../settings/readSettings";
import { isMustPass } from "./rowFiles";
import { inProportion } from "./taskMetric";
import { SEALS_FROM, splitTask, type SplitOptions, type TaskSplit } from "./taskSplit";

export interface TaskRows {
  rows: SearchRows;
  sealed: KeyedRow[];
  /** Where the sealed rows are recorded. */
  split?: TaskSplit;
  /** Every row of every file, in their order. */
  all: Row[];
  /** The files that they were read from, linked ones included. */
  files: string[];
  warnings: string[];
  /** How many rows `saveSplit` would unseal. */
  unsealed: number;
  /** Fixes the split, or only the sides of the rows that are given. It must be called before any row is run. */
  saveSplit(ran?: readonly Row[]): void;
}

/** More rows than these tell a search little that it can afford to hear. */
const MOST_SEARCH_ROWS = 1000;
const MOST_VALIDATION_ROWS = 200;

export async function loadTaskRows(
  task: Task,
  folder: string,
  options: SplitOptions = {},
): Promise<TaskRows> {
  const { mode = "auto" } = task;
  const refuse = (cause: string): Problem =>
    new Problem("input", cause, { action: "editSetting", path: ["gepa.tasks", task.name ?? ""] });
  const other = task.testset !== undefined ? "testset" : task.valset !== undefined ? "valset" : undefined;
  if (task.dataset === undefined) {
    if (other) throw refuse(`A ${other} needs a dataset to go with it.`);
    if (mode !== "auto") throw refuse(`The ${mode} mode needs a dataset.`);
    const rows = {
      mode: "single-task",
      basis: "inputs",
      training: [NO_ROW],
      validation: [NO_ROW],
      mustPass: [],
    } as const;
    return {
      rows,
      sealed: [],
      all: [NO_ROW],
      files: [],
      warnings: [],
      unsealed: 0,
      saveSplit: () => undefined,
    };
  }
  if (other && mode === "multi-task")
    throw refuse(`The multi-task mode judges on the dataset itself, so it takes no ${other}.`);

  const split = await splitTask(task, folder, options);
  const { files } = split;
  const empty = files.find(({ role, searched }) => role !== "testset" && searched.length === 0);
  if (empty) {
    const advice = empty.role === "dataset" ? ", or set unseal (--unseal) to spend these for good" : "";
    throw refuse(
      `Every row of ${empty.file} is sealed, as a testset's or by an earlier run, so none can be run before a verdict. Add rows${advice}.`,
    );
  }
  const [searched = [], valset] = ["dataset", "valset"].map(
    (wanted) => files.find(({ role }) => role === wanted)?.searched,
  );
  const sealed = files.flatMap((one) => one.sealed);
  const isMarked = (row: Row): boolean => isMustPass(task, row);
  const mustPass = files.flatMap((one) => one.searched.filter(isMarked));

  const basis = mode === "multi-task" ? "inputs" : sealed.length > 0 ? "sealed" : "too-few";
  const generalizes =
    basis === "sealed" || mode === "generalize" || (mode === "auto" && searched.length >= SEALS_FROM);
  const pool = byId(searched).slice(0, MOST_SEARCH_ROWS);
  const validation = valset
    ? byId(orAll(unshown(valset, isMarked), valset)).slice(0, MOST_VALIDATION_ROWS)
    : generalizes
      ? keptForComparing(pool, isMarked)
      : pool;
  const kept = new Set(generalizes && validation !== pool ? validation.map(({ unit }) => unit) : []);
  const unkept = pool.filter(({ unit }) => !kept.has(unit));
  const training = [...new Set([...orAll(unkept, pool), ...searched.filter(isMarked)])];
  return {
    rows: {
      mode: generalizes || valset ? "generalize" : "multi-task",
      basis,
      training,
      validation: inProportion(validation, task),
      mustPass,
    },
    sealed: byId(sealed),
    split,
    all: files.flatMap(({ rows }) => rows),
    files: files.flatMap((one) => one.files),
    warnings: split.warnings,
    unsealed: split.unsealed,
    saveSplit: split.save,
  };
}

/** Half of the inputs, which no candidate is written from. */
function keptForComparing(pool: KeyedRow[], mustPass: (row: Row) => boolean): KeyedRow[] {
  const unitsOf = (rows: KeyedRow[]): string[] => [...new Set(rows.map(({ unit }) => unit))];
  const kept = new Set(unitsOf(unshown(pool, mustPass)).slice(0, Math.floor(unitsOf(pool).length / 2)));
  const rows = pool.filter(({ unit }) => kept.has(unit)).slice(0, MOST_VALIDATION_ROWS);
  return orAll(rows, pool);
}

/** Reflection is shown the must-pass rows, so candidates are compared on the others. */
function unshown(rows: KeyedRow[], mustPass: (row: Row) => boolean): KeyedRow[] {
  const shown = new Set(rows.filter(mustPass).map(({ unit }) => unit));
  return rows.filter(({ unit }) => !shown.has(unit));
}

function orAll(some: KeyedRow[], all: KeyedRow[]): KeyedRow[] {
  return some.length > 0 ? some : all;
}

/** Ids are hashes, so this is a shuffle that the order of the file can't change. Files are often sorted by label. */
function byId<T extends Row>(rows: readonly T[]): T[] {
  return rows.toSorted((one, other) => (one.id < other.id ? -1 : 1));
}
