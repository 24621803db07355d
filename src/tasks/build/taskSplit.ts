import { resolve } from "node:path";
import { cellOf } from "../../datasets/columns";
import { contradictionsIn } from "../../datasets/contradictions";
import { extendedSplit, sidesOf, type KeyedRow, type Side, type Split } from "../../datasets/split";
import type { Row } from "../../record/row";
import type { RowKeys } from "../../runs/rowKeys";
import { SavedSides, type SavedSide } from "../../runs/savedSides";
import { SplitFolder, splitNameOf } from "../../runs/splitFolder";
import { counted } from "../../text/figures";
import type { Task } from "../settings/readSettings";
import { columnsOf, isMustPass, readRowFiles, type RowFile } from "./rowFiles";
import { rowUnitsOf } from "./rowUnits";
import type { Seed } from "./seed";

export interface SplitOptions {
  /** Says which columns are sent. Without it the input is taken to be. */
  seed?: Seed;
  /** Files that are some task's testset, so that no other use of them may spend their rows. */
  testsets?: readonly string[];
}

export interface TaskSplit {
  /** In the order dataset, valset, testset. A row that is on neither list is held back for another use. */
  files: (Omit<RowFile, "rows"> & Record<Side | "rows", KeyedRow[]>)[];
  folder: SplitFolder;
  /** What its records are saved under. */
  name: string;
  keysOf: (rows: readonly Row[]) => RowKeys;
  wasSearched: (row: Row) => boolean;
  /** The tested file's rows that are saved as sealed, though some may be left out of the test today. */
  sealedBefore: Row[];
  /** The column that groups the rows, though no setting names it. */
  assumedGroup?: string;
  /** How many rows that had been sealed go to the search. */
  unsealed: number;
  warnings: string[];
  /** @param ran the only rows that will be run. The others stay free to be sealed. */
  save: (ran?: readonly Row[]) => void;
}

export const SEALS_FROM = 20;

/** Gives a side to every row of a task's files. A unit of which any row was ever searched is never sealed. */
export async function splitTask(task: Task, workspace: string, options: SplitOptions): Promise<TaskSplit> {
  const read = await readRowFiles(task, workspace);
  const plain = read.flatMap(({ rows }) => rows);
  const { units, keys, keysOf, assumedGroup, warning } = await rowUnitsOf(
    task,
    plain,
    workspace,
    options.seed,
  );
  const names = read.map(({ file }) => splitNameOf(workspace, file));
  const folder = new SplitFolder(workspace, names);
  const saved = new SavedSides(folder.read(keys.holdAny), keys);

  const all = plain.map((row, at): KeyedRow => ({ ...row, unit: units[at] ?? row.id }));
  const before = new Map<Row, SavedSide | undefined>(all.map((row, at) => [row, saved.of(at)]));
  const isSealed = (row: Row): boolean => (before.get(row) ?? "searched") !== "searched";
  const testsets = [task.testset ?? [], options.testsets ?? []]
    .flat()
    .map((file) => resolve(workspace, file));
  let split: Split = {
    sealed: all.filter(isSealed).map(({ unit }) => unit),
    searched: all.filter((row) => (before.get(row) ?? "sealed") !== "sealed").map(({ unit }) => unit),
  };
  // Rows that go to the search even if they are sealed, with their twins.
  const released = new Set<string | undefined>();
  let start = 0;
  const files = read.map((one) => {
    const [offset, sides] = [start, sidesOf(split)];
    const rows = all.slice(offset, (start += one.rows.length));
    const isTestset = testsets.includes(resolve(workspace, one.file));
    const side = sideOfAll(task, one.role, isTestset, rows.length >= SEALS_FROM || rows.some(isSealed));
    const isReleased = (row: Row): boolean => isMustPass(task, row) || (side === "searched" && !!task.unseal);
    for (const [at, row] of rows.entries()) if (isReleased(row)) released.add(keys.own[offset + at]);
    split = extendedSplit(
      split,
      rows,
      (row) => cellOf(row, columnsOf(task).expected),
      (row) => (isReleased(row) ? "searched" : (sides.get(row.unit) ?? side)),
    );
    return { ...one, rows, side };
  });

  const sides = sidesOf(split);
  const isFree = (row: KeyedRow, at: number): boolean => !isSealed(row) || released.has(keys.own[at]);
  const searched = new Set(all.filter((row, at) => sides.get(row.unit) === "searched" && isFree(row, at)));
  const sealed = new Set(all.filter(({ unit }) => sides.get(unit) === "sealed"));
  const tested = task.mode === "multi-task" ? undefined : files.at(-1);
  const sided = files.map((one) => ({
    ...one,
    searched: one.rows.filter((row) => searched.has(row)),
    sealed: one === tested ? one.rows.filter((row) => sealed.has(row)) : [],
  }));
  const positionsOf = (isWanted: (row: KeyedRow) => boolean): number[] =>
    all.flatMap((row, at) => (isWanted(row) ? at : []));
  return {
    files: sided,
    folder,
    name: names[0] ?? "",
    keysOf,
    wasSearched: (row) => before.get(row) === "searched",
    sealedBefore: tested?.rows.filter(isSealed) ?? [],
    assumedGroup,
    unsealed: [...searched].filter(isSealed).length,
    warnings: [
      ...sided.flatMap((one) => [...one.warnings, ...warningsOn(one, task, before)]),
      ...(warning ? [warning] : []),
      ...fewUnitsIn(sided.at(-1)),
    ],
    save: (ran) => {
      const testRows = files.flatMap(({ rows, side }) => (side === "sealed" ? rows : []));
      const [run, kept] = [new Set(ran ?? all), new Set(testRows)];
      const record = saved.recordOf({
        sealed: positionsOf((row) => sealed.has(row) && (run.has(row) || kept.has(row))),
        searched: positionsOf((row) => searched.has(row) && run.has(row)),
      });
      if (record) folder.add(record);
    },
  };
}

/** The side that a file's new rows go to, if they aren't to be divided. */
function sideOfAll(task: Task, role: RowFile["role"], isTestset: boolean, seals: boolean): Side | undefined {
  if (role === "testset") return "sealed";
  if (role === "dataset" && task.unseal) return "searched";
  if (isTestset) return "sealed";
  if (task.testset !== undefined) return "searched";
  if (role === "valset") return undefined;
  const isDivided = task.valset === undefined && task.mode !== "multi-task";
  return isDivided && (seals || task.mode === "generalize") ? undefined : "searched";
}

function warningsOn(
  { role, file, rows, sealed, searched }: TaskSplit["files"][number],
  task: Task,
  before: ReadonlyMap<Row, SavedSide | undefined>,
): string[] {
  const countOf = (...sides: (SavedSide | undefined)[]): number =>
    searched.filter((row) => sides.includes(before.get(row))).length;
  const shared = searched.filter((row) => !before.get(row) && !isMustPass(task, row)).length;
  const [seen, unsealed] = [countOf("searched"), countOf("sealed", "held")];
  const held = rows.length - sealed.length - searched.length;
  const isTestset = role === "testset";
  return [
    ...contradictionsIn(searched, columnsOf(task)),
    isTestset &&
      shared > 0 &&
      `${file} shares ${counted(shared, "input")} with the search's other rows. Those are not sealed.`,
    isTestset &&
      seen > 0 &&
      `${file} has ${counted(seen, "row")} searched or revealed before. Those are not sealed.`,
    unsealed > 0 &&
      `This run searches ${counted(unsealed, "row")} of ${file} that had been sealed. They can't be sealed again.`,
    held > 0 &&
      `This run leaves out ${counted(held, "row")} of ${file} that it can't test on, and that another task or an earlier run sealed.` +
        (role === "dataset" ? " To search every row of the file, set unseal (--unseal)." : ""),
  ].filter((warning) => warning !== false);
}

function fewUnitsIn(tested: TaskSplit["files"][number] | undefined): string[] {
  const { size } = new Set(tested?.sealed.map(({ unit }) => unit));
  return tested && 2 * size < tested.sealed.length
    ? [
        `The ${tested.sealed.length} sealed rows of ${tested.file} count as ${size}: rows of one group, or that reach the model alike, are tested as one.`,
      ]
    : [];
}
