import { parseValue } from "numfmt";
import { isFilled, type TableRecord } from "../records";
import { type Archive, type Element, isSet } from "./archive";
import { type Book, pieceOf, unescaped } from "./book";
import { plainNumber } from "./numberFormats";

export interface Sheet {
  /** The rows that show anything, each as wide as the sheet. */
  records: TableRecord[];
  merges: { column: number; top: number; bottom: number }[];
  /** The first line with each thing that the user should hear of. */
  doubts: Map<string, number>;
}

export function sheetIn(archive: Archive, path: string, book: Book): Sheet {
  const sheet: Sheet = { records: [], merges: [], doubts: new Map() };
  const hiddenColumns: { min: number; max: number }[] = [];
  let line = 0;
  let row = { cells: [] as string[], column: -1, doubts: [] as string[] };
  let cell = { stored: "", inline: "", isFormula: false };

  archive.read(path, {
    col: ({ attributes: { hidden, min, max } }) => {
      if (isSet(hidden)) hiddenColumns.push({ min: Number(min), max: Number(max) });
    },
    f: ({ parent }) => (cell.isFormula ||= parent === "c"),
    v: ({ text }) => (cell.stored = text),
    t: (element) => (cell.inline += pieceOf(element)),
    c: ({ attributes }) => {
      row.column = attributes.r === undefined ? row.column + 1 : placeOf(attributes.r).column;
      const text = shown(attributes.t === "inlineStr" ? cell.inline : cell.stored, attributes, book);
      if (text !== "") row.cells[row.column] = text;
      if (attributes.t === "e") row.doubts.push(`a formula gives the error ${text}, which is read as text.`);
      if (cell.isFormula && cell.stored === "" && !/str/i.test(attributes.t ?? ""))
        row.doubts.push(NO_RESULT);
      cell = { stored: "", inline: "", isFormula: false };
    },
    row: ({ attributes, parent }) => {
      if (parent !== "sheetData") return;
      line = Number(attributes.r ?? line + 1);
      const { cells, doubts } = row;
      if (cells.some(isFilled)) {
        sheet.records.push({ cells, line, hasBrokenQuote: false });
        if (isSet(attributes.hidden)) doubts.push(HIDDEN_ROW);
        if (hiddenColumns.some(({ min, max }) => cells.slice(min - 1, max).some(isFilled)))
          doubts.push(HIDDEN_COLUMN);
      }
      for (const doubt of doubts) if (!sheet.doubts.has(doubt)) sheet.doubts.set(doubt, line);
      row = { cells: [], column: -1, doubts: [] };
    },
    mergeCell: ({ attributes: { ref = "" } }) => {
      const [first, last] = ref.split(":").map(placeOf);
      if (first && last) sheet.merges.push({ column: first.column, top: first.line, bottom: last.line });
    },
  });

  const length = sheet.records.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  if (length * sheet.records.length > MOST_CELLS)
    throw new Error(`a sheet spans ${length} columns and ${sheet.records.length} rows`);
  for (const record of sheet.records)
    record.cells = Array.from({ length }, (_, at) => record.cells[at] ?? "");
  return sheet;
}

/** One far cell makes every row as wide, so a small file could stand for more than the memory holds. */
const MOST_CELLS = 50_000_000;
const NO_RESULT =
  "a formula has no saved result, and is read as empty. Open the workbook in a spreadsheet and save it.";
const HIDDEN_ROW = "hidden and filtered rows, such as this one, are read too. Delete them to leave them out.";
const HIDDEN_COLUMN = "hidden columns are read too. Delete them to leave them out.";

function shown(stored: string, { t: type = "n", s: style = "0" }: Element["attributes"], book: Book): string {
  if (stored === "") return "";
  const format = book.formats[Number(style)] ?? plainNumber;
  switch (type) {
    case "n":
      return Number.isFinite(Number(stored)) ? format(Number(stored)) : stored;
    case "s": {
      const text = book.strings[Number(stored)];
      if (text === undefined) throw new Error("a cell's text is missing");
      return text;
    }
    case "b":
      return isSet(stored) ? "TRUE" : "FALSE";
    case "d": {
      const days = parseValue(stored.replace("T", " ").replace(/Z$/, ""))?.value;
      if (typeof days !== "number" || format === plainNumber) return stored;
      return format(days < 1 ? days : days - book.firstDay);
    }
    default:
      return unescaped(stored);
  }
}

/** `B7` is column 1 of line 7. */
function placeOf(reference: string): { column: number; line: number } {
  const [, letters, line] = /^([A-Z]{1,3})(\d+)$/.exec(reference) ?? [];
  if (letters === undefined) throw new Error(`"${reference}" is not the name of a cell`);
  const number = Array.from(letters).reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
  return { column: number - 1, line: Number(line) };
}
