import { messageOf, Problem, problemInFile } from "../../problem";
import { matchingName } from "../columns";
import { headerLineOf } from "../layout";
import { entriesUnder } from "../readTable";
import type { Entry, Source } from "../source";
import { Archive } from "./archive";
import { bookIn } from "./book";
import { type Sheet, sheetIn } from "./sheet";

interface Table extends Sheet {
  name: string;
  hidden: boolean;
  headerLine: number;
}

/**
 * The sheet that is asked for, else the first visible one that names the input column, else the first with any cells.
 * A line is a row of the sheet.
 */
export function readWorkbook(source: Source): Entry[] {
  const tables = tablesOf(source);
  const namesInput = ({ records, headerLine }: Table): boolean =>
    matchingName(records.find(({ line }) => line === headerLine)?.cells ?? [], source.columns.input) !==
    undefined;
  const visible = tables.filter(({ hidden }) => !hidden);
  const { sheet } = source.columns;
  const wanted = tables.find(({ name }) => sheet !== undefined && matchingName([name], sheet));
  // A task's other workbooks may have a single sheet of any name.
  if (sheet !== undefined && !wanted && visible.length > 1) {
    const names = visible.map(({ name }) => name).join(", ");
    throw new Problem(
      "input",
      `${source.file} has no sheet "${sheet}", which the task's sheet names. It has ${names}.`,
      {
        action: "editSetting",
        path: ["gepa.tasks", "", "sheet"],
      },
    );
  }
  const table = wanted ?? visible.find(namesInput) ?? visible[0];
  const likeliest = wanted ?? tables.find(namesInput) ?? table ?? tables[0];
  const unread = `the sheet "${likeliest?.name ?? ""}" is hidden, so it is not read.`;
  if (!table) {
    if (likeliest) throw problemInFile(source.file, undefined, `${unread} Unhide it.`);
    return [];
  }
  if (likeliest?.hidden && !wanted) source.warn(table.headerLine, unread);
  if (visible.length > 1 && !wanted)
    source.warn(table.headerLine, `of ${visible.length} sheets, only "${table.name}" is read.`);
  for (const [doubt, line] of table.doubts) source.warn(line, doubt);
  fillMerged(table);
  return entriesUnder(table.headerLine, table.records, source);
}

export function tablesOf(source: Source): Table[] {
  try {
    const archive = new Archive(source);
    const book = bookIn(archive);
    return book.sheets
      .map(({ name, path, hidden }) => ({ name, hidden, ...sheetIn(archive, path, book) }))
      .filter(({ records }) => records.length > 0)
      .map((sheet) => ({ ...sheet, headerLine: headerLineOf(sheet.records, source.columns) }));
  } catch (error) {
    if (error instanceof Problem) throw error;
    const cause = `this can't be read as a workbook (${messageOf(error)}). Save it as .xlsx, with no password.`;
    throw problemInFile(source.file, undefined, cause);
  }
}

/** A cell that spans several rows belongs to each. It stays in its first column, since a heading may span them all. */
function fillMerged({ records, merges, headerLine }: Table): void {
  const places = new Map(records.map(({ line }, at) => [line, at]));
  for (const { column, top, bottom } of merges) {
    const first = places.get(top);
    if (first === undefined || top <= headerLine) continue;
    const text = records[first]?.cells[column] ?? "";
    for (let at = first + 1, below = records[at]; below && below.line <= bottom; below = records[++at])
      below.cells[column] = text;
  }
}
