import { cellOf, DEFAULT_COLUMNS, type Columns } from "../../datasets/columns";
import { contradictionsIn } from "../../datasets/contradictions";
import { loadRows } from "../../datasets/loadRows";
import { extendedSplit, sidesOf, withUnits, type KeyedRow, type Side } from "../../datasets/split";
import { problemInFile } from "../../problem";
import type { Row } from "../../record/row";
import { SplitFile, type SavedSplit } from "../../runs/splitFile";
import { counted } from "../../text/figures";
import type { Task } from "../settings/readSettings";

const MUST_PASS_COLUMN = "mustPass";

/** A task's files of rows, each with its split. An input that one file ever gave to the search is sealed in no later one. */
export class RowFiles {
  readonly all: Row[] = [];
  /** Every file that was read, linked ones included. */
  readonly names: string[] = [];
  readonly warnings: string[] = [];
  /** How many rows that had been sealed go to the search. */
  unsealed = 0;
  private readonly searchedUnits = new Set<string>();
  private readonly saves: (() => void)[] = [];
  private readonly mustPassColumn: string;

  constructor(
    private readonly task: Task,
    private readonly folder: string,
  ) {
    this.mustPassColumn = task.columns?.mustPass ?? MUST_PASS_COLUMN;
  }

  readonly mustPass = (row: Row): boolean => {
    const cell = cellOf(row, this.mustPassColumn)?.trim() ?? "";
    if (/^(true|yes|y|x|1)$/i.test(cell)) return true;
    if (/^(false|no|n|0|)$/i.test(cell)) return false;
    throw problemInFile(
      row.file ?? "",
      row.line,
      `"${this.mustPassColumn}" must be true, false or empty, and is "${cell}".`,
    );
  };

  /** @param sideOfAll the side that the whole file goes to, if it isn't to be split */
  async read(
    file: string,
    sideOfAll: (rows: readonly KeyedRow[], saved: SavedSplit) => Side | undefined,
  ): Promise<{ file: string; sealed: KeyedRow[]; searched: KeyedRow[]; splitFile: SplitFile }> {
    const columns = columnsOf(this.task);
    const loaded = await loadRows(this.folder, file, columns);
    this.names.push(...loaded.files);
    const rows = withUnits(loaded.rows, columns, this.mustPassColumn);
    const splitFile = SplitFile.of(this.folder, file);
    const saved = splitFile.read(rows.map(({ unit }) => unit));
    const side = sideOfAll(rows, saved);
    const shared = new Set(rows.filter(({ unit }) => this.searchedUnits.has(unit)));
    const forcedSide = (row: KeyedRow): Side | undefined =>
      shared.has(row) || this.mustPass(row) ? "searched" : side;
    const split = extendedSplit(saved, rows, (row) => cellOf(row, columns.expected), forcedSide);
    const [before, sides] = [sidesOf(saved), sidesOf(split)];
    const on = (wanted: Side): KeyedRow[] => rows.filter(({ unit }) => sides.get(unit) === wanted);
    const searched = on("searched");

    const unsealed = searched.filter(({ unit }) => before.get(unit) === "sealed").length;
    this.unsealed += unsealed;
    this.warnings.push(...loaded.warnings, ...contradictionsIn(searched, columns));
    if (shared.size > 0)
      this.warnings.push(
        `${file} shares ${counted(shared.size, "input")} with the search's other rows. Those are not sealed.`,
      );
    const seen = rows.filter((row) => !shared.has(row) && before.get(row.unit) === "searched").length;
    if (side === "sealed" && seen > 0)
      this.warnings.push(
        `${file} has ${counted(seen, "row")} searched or revealed before. Those are not sealed.`,
      );
    if (unsealed > 0)
      this.warnings.push(
        `This run searches ${counted(unsealed, "row")} of ${file} that had been sealed. They can't be sealed again.`,
      );
    for (const unit of split.searched) this.searchedUnits.add(unit);
    for (const row of rows) this.all.push(row);
    const joined = (now: SavedSplit, list: Side): string[] => [...new Set([...now[list], ...split[list]])];
    this.saves.push(() =>
      splitFile.update(
        (now) => ({ ...now, sealed: joined(now, "sealed"), searched: joined(now, "searched") }),
        saved,
      ),
    );
    return { file, sealed: on("sealed"), searched, splitFile };
  }

  save(): void {
    for (const save of this.saves) save();
  }
}

export function columnsOf(task: Task): Columns {
  return {
    input: task.columns?.input ?? DEFAULT_COLUMNS.input,
    expected: task.columns?.expected ?? DEFAULT_COLUMNS.expected,
  };
}
