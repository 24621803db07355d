import { problemInFile } from "../problem";
import { matchingName } from "./columns";
import { findLayout, NO_DELIMITER } from "./layout";
import { isFilled, splitRecords, splitSpacedRecords, type TableRecord } from "./records";
import type { Entry, Source } from "./source";
import { joinedRecord, unquotedRecords, withQuotationsQuoted } from "./strayQuotes";

/** CSV or TSV, as people type it and as spreadsheets export it. Every cell stays text. */
export function readTable(source: Source): Entry[] {
  const declared = DELIMITER_LINE.exec(source.text)?.[1];
  // The line is emptied, not removed, so that the lines below keep their numbers.
  const text = source.text.replace(DELIMITER_LINE, "");
  const { delimiter, headerLine, spaced } = findLayout(text, source.columns, declared);
  const split = spaced ? splitSpacedRecords : splitRecords;
  let records = split(text, delimiter);

  const hasTabs = delimiter === "\t" || (delimiter === NO_DELIMITER && /\.tsv$/i.test(source.file));
  const unquoted = hasTabs && !spaced && unquotedRecords(text, records, headerLine);
  if (unquoted) {
    source.warn(unquoted.line, "this line has a stray quote, so all quotes in the file are read as text.");
    return entriesUnder(headerLine, unquoted.records, source);
  }

  let broken = records.find((record) => record.hasBrokenQuote);
  if (broken) {
    const mended = withQuotationsQuoted(text, delimiter, spaced);
    const lines = new Set(mended.lines);
    records = split(mended.text, delimiter);
    // A row that is then short had a quote that was never closed.
    const width = records.find(({ line }) => line >= headerLine)?.cells.length ?? 0;
    broken = records.find(
      ({ hasBrokenQuote, line, cells }) =>
        hasBrokenQuote || (line > headerLine && lines.has(line) && cells.length < width),
    );
    if (!broken)
      source.warn(
        mended.lines[0] ?? 1,
        "a cell has text after its closing quote, so its quotes are read as text.",
      );
  }
  if (broken) {
    const cause =
      'a quoted cell is not closed, or has text after its closing quote. Inside quotes, write " as "".';
    throw problemInFile(source.file, broken.line, cause);
  }
  const joined = joinedRecord(records, delimiter);
  if (joined) {
    const cause =
      'a quoted cell runs on over lines that look like rows. If they are, put their cells in quotes, and write " as "".';
    source.warn(joined.line, cause);
  }

  return entriesUnder(headerLine, records, source);
}

export function entriesUnder(headerLine: number, records: readonly TableRecord[], source: Source): Entry[] {
  const [header, ...body] = records.filter(({ line }) => line >= headerLine);
  if (!header) return [];
  if (header !== records[0])
    source.warn(header.line, "this is read as the header, and the text above it as a title.");
  const names = namesIn(header, source);
  checkCells(body, names, header, source);

  const named = [...names.entries()].filter(([, name]) => name !== "");
  return body.map(({ cells, line }) => ({
    value: Object.fromEntries(named.map(([index, name]) => [name, cells[index] ?? ""])),
    line,
  }));
}

/** Excel's `sep=;`. */
const DELIMITER_LINE = /^"?sep=([^\n"])"?[,;\t ]*(?=\n|$)/i;

/** The header's names. The task's columns take the task's spelling, so `Input` gives the same ids as `input`. */
function namesIn(header: TableRecord, { file, columns }: Source): string[] {
  const names = header.cells.map((cell) => cell.trim());
  const repeated = names.find((name, index) => name !== "" && names.indexOf(name) < index);
  if (repeated !== undefined) {
    throw problemInFile(file, header.line, `two columns are named "${repeated}". Rename one of them.`);
  }
  for (const column of [columns.input, columns.expected]) {
    const name = matchingName(names, column);
    if (name) names[names.indexOf(name)] = column;
  }
  return names;
}

function checkCells(body: TableRecord[], names: string[], header: TableRecord, source: Source): void {
  const width = names.findLastIndex(isFilled) + 1;
  for (const { cells, line } of body) {
    // The first column is spared: pandas and R write row numbers there, under no name.
    const stray = cells.findIndex((cell, index) => index > 0 && !names[index] && isFilled(cell));
    if (stray === -1) continue;
    const cause =
      stray < width
        ? `column ${stray + 1} has a value, but no name in the header on line ${header.line}.`
        : `this row has ${cells.findLastIndex(isFilled) + 1} cells, but the header on line ${header.line} ` +
          `has ${width}. Put quotes around a cell that holds the delimiter, or name the column.`;
    throw problemInFile(source.file, line, cause);
  }

  if (names[0] === "" && body.some(({ cells }) => isFilled(cells[0] ?? ""))) {
    source.warn(header.line, "the first column has no name, and is left out.");
  }
  const last = body.at(-1);
  if (last && /^\s*(grand )?(totals?|sum):?\s*$/i.test(last.cells.find(isFilled) ?? ""))
    source.warn(
      last.line,
      "this looks like a line of totals, and is read as a row. Delete it if it is none.",
    );
  const short = body.filter(({ cells }) => cells.length < width);
  if (short[0]) {
    const others = short.length > 1 ? ` (${short.length} rows are short)` : "";
    source.warn(
      short[0].line,
      `this row has fewer cells than the header${others}. The missing ones are read as empty.`,
    );
  }
}
