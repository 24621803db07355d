import Papa from "papaparse";

/** A line of a table, or several lines when a quoted cell spans them. */
export interface TableRecord {
  cells: string[];
  line: number;
  hasBrokenQuote: boolean;
}

/** Splits a table into its records, or its first `limit`, and leaves out the empty ones. */
export function splitRecords(text: string, delimiter: string, limit = 0): TableRecord[] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: limit });
  const broken = new Set(errors.map((error) => error.row));
  const records: TableRecord[] = [];
  let line = 1;
  for (const [index, cells] of data.entries()) {
    const hasBrokenQuote = broken.has(index);
    if (hasBrokenQuote || cells.some(isFilled)) records.push({ cells, line, hasBrokenQuote });
    line += cells.join("").split("\n").length;
  }
  return records;
}

/** For a table typed as `a, "b, c"`, where a quote opens a cell only if the space counts as part of the delimiter. */
export function splitSpacedRecords(text: string, delimiter: string): TableRecord[] {
  const spaced = splitRecords(text, `${delimiter} `);
  const widths = new Set(spaced.map(({ cells }) => cells.length));
  const splitsQuote = spaced.some(({ cells }) => cells.some((cell) => cell.includes(`${delimiter}"`)));
  const records = widths.size === 1 && !splitsQuote ? spaced : splitRecords(text, delimiter);
  return records.map((record) => ({ ...record, cells: record.cells.map((cell) => cell.trim()) }));
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}
