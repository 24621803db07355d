import { unzipSync } from "fflate";
import readExcelFile from "read-excel-file/universal";
import { messageOf, Problem, problemInFile } from "../problem";
import { withLineFeeds } from "../text/decode";
import { matchingName } from "./columns";
import { headerLineOf } from "./layout";
import { entriesUnder } from "./readTable";
import { isFilled, type TableRecord } from "./records";
import type { Entry, Source } from "./source";

const MOST_UNPACKED_MEGABYTES = 200;
/** A spreadsheet shows this many digits, and stores a few more that are only rounding. */
const DIGITS = 15;

/** The first sheet that names the input column, else the first with any cells. A line is a row of the sheet. */
export async function readWorkbook(source: Source): Promise<Entry[]> {
  const sheets = await sheetsOf(source).catch((error: unknown) => {
    if (error instanceof Problem) throw error;
    const cause = `this can't be read as a workbook (${messageOf(error)}). Save it as .xlsx, with no password.`;
    throw problemInFile(source.file, undefined, cause);
  });
  const tables = sheets
    .filter(({ records }) => records.length > 0)
    .map((sheet) => ({ ...sheet, headerLine: headerLineOf(sheet.records, source.columns) }));
  const table =
    tables.find(({ records, headerLine }) =>
      matchingName(records.find(({ line }) => line === headerLine)?.cells ?? [], source.columns.input),
    ) ?? tables[0];
  if (!table) return [];
  if (tables.length > 1)
    source.warn(table.headerLine, `of ${tables.length} sheets, only "${table.name}" is read.`);
  return entriesUnder(table.headerLine, table.records, source);
}

async function sheetsOf({ bytes, file }: Source): Promise<{ name: string; records: TableRecord[] }[]> {
  let size = 0;
  unzipSync(bytes, { filter: ({ originalSize }) => (size += originalSize) < 0 });
  if (size > MOST_UNPACKED_MEGABYTES * 1e6)
    throw problemInFile(
      file,
      undefined,
      `unpacked, the file is over the limit of ${MOST_UNPACKED_MEGABYTES} MB.`,
    );

  const sheets = await readExcelFile(new Uint8Array(bytes).buffer, { trim: false });
  return sheets.map(({ sheet, data }) => ({
    name: sheet,
    records: data
      .map((cells, at) => ({ cells: cells.map(textOf), line: at + 1, hasBrokenQuote: false }))
      .filter(({ cells }) => cells.some(isFilled)),
  }));
}

function textOf(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace(/(T00:00:00)?\.\d+Z$/, "");
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (typeof cell === "number") return String(Number(cell.toPrecision(DIGITS)));
  return typeof cell === "string" ? withLineFeeds(cell) : "";
}
