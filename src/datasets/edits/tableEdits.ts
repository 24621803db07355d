import Papa from "papaparse";
import { matchingName, textOfValue, type Columns } from "../columns";
import { findLayout, NO_DELIMITER } from "../layout";
import { splitRecords } from "../records";
import type { CellEdit } from "./treeEdits";

/** A table with one cell set. Every other cell keeps its quotes and spaces, and a new column goes on every line. */
export function tableEdits(text: string, { row, column, cell }: CellEdit, columns: Columns): string[] {
  const layout = findLayout(text, columns);
  if (layout.delimiter === NO_DELIMITER)
    return oneColumnEdits(text, { row, column, cell }, layout.headerLine);
  const { delimiter, headerLine, spaced } = layout;
  const records = splitRecords(text, delimiter).filter(({ line }) => line >= headerLine);
  const names = records[0]?.cells.map((name) => name.trim()) ?? [];
  const known = names.indexOf(matchingName(names, column) ?? column);
  const at = known < 0 ? names.length : known;
  const written = (value: string): string => (spaced && at > 0 ? " " : "") + quoted(value, delimiter);

  const lines = text.split("\n");
  for (const { cells, line } of records.toReversed()) {
    if (known >= 0 && line !== row.line) continue;
    const height = cells.join("").split("\n").length;
    const own = cellsAsWritten(lines.slice(line - 1, line - 1 + height).join("\n"), delimiter);
    while (own.length < at) own.push("");
    own[at] = written(line === row.line ? textOfValue(cell) : line === headerLine ? column : "");
    lines.splice(line - 1, height, own.join(delimiter));
  }
  return [lines.join("\n")];
}

/** Its lines may hold bare commas, which need quotes once there is a second column. */
function oneColumnEdits(text: string, { row, column, cell }: CellEdit, headerLine: number): string[] {
  const records = splitRecords(text, NO_DELIMITER).filter(({ line }) => line >= headerLine);
  const table = records.map(({ cells, line }) => [
    ...cells,
    line === row.line ? textOfValue(cell) : line === headerLine ? column : "",
  ]);
  const titles = text.split("\n").slice(0, headerLine - 1);
  return [[...titles, Papa.unparse(table, { newline: "\n" }), ""].join("\n")];
}

function cellsAsWritten(record: string, delimiter: string): string[] {
  const cells: string[] = [];
  for (const part of record.split(delimiter)) {
    const last = cells.at(-1);
    const isOpen = last?.trimStart().startsWith('"') && last.split('"').length % 2 === 0;
    if (last !== undefined && isOpen) cells[cells.length - 1] = last + delimiter + part;
    else cells.push(part);
  }
  return cells;
}

function quoted(value: string, delimiter: string): string {
  return value === "" ? "" : Papa.unparse([[value]], { delimiter });
}
