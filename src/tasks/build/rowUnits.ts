import { checksOf, columnNames, matchingName } from "../../datasets/columns";
import { groupsBySharedText, groupsInColumn, type Groups } from "../../datasets/groups";
import { NO_CELL, SentCells, unitsOf } from "../../datasets/units";
import { problemInSetting } from "../../problem";
import { MODEL_WRITTEN, type Row } from "../../record/row";
import { placeholdersIn } from "../../requests/placeholders";
import { PromptTemplate } from "../../requests/promptTemplate";
import { isWithin } from "../../requests/rowValues";
import { RowKeys } from "../../runs/rowKeys";
import { judgesOutput } from "../settings/evaluatorSettings";
import type { Task } from "../settings/readSettings";
import { columnsOf, mustPassColumnOf } from "./rowFiles";
import type { Seed } from "./seed";
import { taskRequestOf } from "./taskRequest";

export interface RowUnits {
  /** Each row's. */
  units: string[];
  keys: RowKeys;
  keysOf: (some: readonly Row[]) => RowKeys;
  /** The column that groups the rows, though no setting names it. */
  assumedGroup?: string;
  warning?: string;
}

const GROUP_COLUMN = "group";

/** Which rows are one to the split: those that reach the model alike, and those of one group. */
export async function rowUnitsOf(
  task: Task,
  rows: readonly Row[],
  folder: string,
  seed: Seed | undefined,
): Promise<RowUnits> {
  const columns = columnsOf(task);
  const cells = new SentCells(rows, columns);
  const filled = (names: readonly string[]): string[] =>
    [...new Set(names.map((name) => name.trim().toLowerCase()))]
      .filter((name) => cells.isFilled(name))
      .sort();
  const toModel = filled(seed ? await sentToModel(task, seed, rows, folder) : []);
  const data = toModel.length > 0 ? toModel : filled(dataColumnsOf(task, rows));
  const [sent = [columns.input.toLowerCase()]] = [
    toModel,
    filled(surelySentToProgram(cells, data, seed)),
    data,
    filled(["id"]),
  ].filter(({ length }) => length > 0);

  const names = { ...columns, mustPass: mustPassColumnOf(task) };
  const keys = new RowKeys(cells, sent, names);
  const { groups, column, warning } = groupsOf(task, cells, data, keys);
  return {
    units: unitsOf(cells, sent, groups),
    keys,
    keysOf: (some) => new RowKeys(new SentCells(some, columns), sent, names),
    assumedGroup: task.columns?.group === undefined ? column : undefined,
    warning,
  };
}

/** None where a program runs in the model's place. */
async function sentToModel(task: Task, seed: Seed, rows: readonly Row[], folder: string): Promise<string[]> {
  if (task.outputCommand !== undefined || !task.evaluators.some(({ settings }) => judgesOutput(settings)))
    return [];
  if (task.promptfoo) {
    const { projectColumnsSent } = await import("../promptfoo/projectRequests");
    return projectColumnsSent(task, task.promptfoo, seed, rows, folder);
  }
  const { requestOf, format } = await taskRequestOf(task, seed, folder);
  const template = new PromptTemplate(rows, columnsOf(task), task.variables ?? {}, format);
  return template.columnsSentBy(requestOf(seed.texts).prompt);
}

/** A program is handed every column, and may send on only some. Too few keep more rows together, which is safe. */
function surelySentToProgram(cells: SentCells, data: readonly string[], seed: Seed | undefined): string[] {
  const input = cells.input.toLowerCase();
  const isData = (name: string): boolean => matchingName(data, name) !== undefined;
  const named = placeholdersIn(Object.values(seed?.texts ?? {}).join("\n"), isData).map(({ name }) => name);
  const blanks = cells.hashesOf(input).filter((hash) => hash === NO_CELL).length;
  return 2 * blanks < cells.rows.length ? [input, ...named.filter(isData)] : [];
}

/** Every column but those that hold an answer, or say something of the row. */
function dataColumnsOf(task: Task, rows: readonly Row[]): string[] {
  const { feedback = "feedback", group = GROUP_COLUMN, weight } = task.columns ?? {};
  const others = [
    columnsOf(task).expected,
    mustPassColumnOf(task),
    feedback,
    group,
    "id",
    weight ?? [],
  ].flat();
  if (rows.some((row) => checksOf(row).length > 0)) others.push("checks");
  const isDrafted = ({ value }: Row): boolean => JSON.stringify(value).includes(MODEL_WRITTEN.origin);
  const isOurs = (name: string): boolean =>
    others.some((other) => isWithin(name, other)) || (name === "origin" && rows.some(isDrafted));
  return columnNames(rows).filter((name) => !isOurs(name));
}

function groupsOf(task: Task, cells: SentCells, data: readonly string[], keys: RowKeys): Groups {
  const named = task.columns?.group;
  if (named === "none") return { groups: [] };
  const column = (named ?? GROUP_COLUMN).trim().toLowerCase();
  const isAnswer = isWithin(column, columnsOf(task).expected);
  if (cells.isFilled(column) && (named !== undefined || !isAnswer)) return groupsInColumn(cells, column);
  if (named === undefined) return groupsBySharedText(cells, data, keys.own);
  throw problemInSetting(
    ["gepa.tasks", task.name ?? "", "columns", "group"],
    `no row has a value in "${named}". The columns are ${columnNames(cells.rows).join(", ")}.`,
  );
}
