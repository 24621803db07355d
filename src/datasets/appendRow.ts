import { applyEdits, modify, parseTree } from "jsonc-parser";
import Papa from "papaparse";
import { problemInFile } from "../problem";
import type { Row } from "../record/row";
import { extensionOf } from "../targets/fileKinds";
import { cellOf, matchingName, type Columns } from "./columns";
import { findLayout } from "./layout";
import { loadRows } from "./loadRows";
import { splitRecords } from "./records";

/** A dataset's text with one more row. The lines that it has stay as they are, and the result is read back first. */
export async function withRow(
  folder: string,
  file: string,
  text: string,
  cells: Record<string, string>,
  columns: Columns,
): Promise<string> {
  const rowsIn = async (one: string): Promise<Row[]> => (await loadRows(folder, file, columns, one)).rows;
  const isTheNewOne = (row: Row): boolean =>
    Object.entries(cells).every(([name, cell]) => cellOf(row, name)?.trim() === cell.trim());
  const before = text.trim() === "" ? [] : await rowsIn(text);
  const twin = before.find(isTheNewOne);
  if (twin) throw problemInFile(file, twin.line, "this row is there already.");

  const longer = await appended(file, text, cells, columns);
  const after = longer === undefined ? [] : await rowsIn(longer).catch(() => []);
  const added = after.pop();
  if (longer !== undefined && added && isTheNewOne(added) && idsOf(after) === idsOf(before)) return longer;
  throw problemInFile(
    file,
    undefined,
    "a row can be added only to a table, to JSON lines, or to a plain list of rows. Add it there yourself.",
  );
}

function idsOf(rows: readonly Row[]): string {
  return rows.map(({ id }) => id).join();
}

async function appended(
  file: string,
  text: string,
  cells: Record<string, string>,
  columns: Columns,
): Promise<string | undefined> {
  const ended = text === "" || text.endsWith("\n") ? text : `${text}\n`;
  switch (extensionOf(file)) {
    case "jsonl":
    case "ndjson":
      return `${ended}${JSON.stringify(cells)}\n`;
    case "csv":
    case "tsv":
      return `${ended}${tableLine(text, cells, columns)}\n`;
    case "json":
      if (parseTree(text)?.type !== "array") break;
      return applyEdits(
        text,
        modify(text, [-1], cells, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
      );
    case "yaml":
    case "yml": {
      const { dump } = await import("js-yaml");
      const [, indent] = /^(?:\s*(?:#.*|---)\n)*\n*( *)- (?!vars:|description:|assert:)/.exec(text) ?? [];
      if (indent === undefined) break;
      return ended + dump([cells], { lineWidth: -1 }).replace(/^(?=.)/gm, indent);
    }
  }
  return undefined;
}

function tableLine(text: string, cells: Record<string, string>, columns: Columns): string {
  const { delimiter, headerLine } = findLayout(text, columns);
  const header = splitRecords(text, delimiter).find(({ line }) => line === headerLine)?.cells ?? [];
  const values = header.map((name) => cells[matchingName(Object.keys(cells), name.trim()) ?? ""] ?? "");
  return Papa.unparse([values], { delimiter: header.length > 1 ? delimiter : "," });
}
