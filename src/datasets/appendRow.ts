import { applyEdits, modify, parseTree } from "jsonc-parser";
import Papa from "papaparse";
import { problemInFile } from "../problem";
import { extensionOf } from "../targets/fileKinds";
import { matchingName, type Columns } from "./columns";
import { findLayout } from "./layout";
import { splitRecords } from "./records";

/** A dataset's text with one more row. The lines that it has stay as they are. */
export async function withRow(
  file: string,
  text: string,
  cells: Record<string, string>,
  columns: Columns,
): Promise<string> {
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
      if (!/^(?:\s*(?:#.*|---)\n)*\s*- (?!vars:|description:|assert:)/.test(text)) break;
      return ended + dump([cells], { lineWidth: -1 });
    }
  }
  throw problemInFile(
    file,
    undefined,
    "a row can be added only to a table, to JSON lines, or to a plain list of rows. Add it there yourself.",
  );
}

function tableLine(text: string, cells: Record<string, string>, columns: Columns): string {
  const { delimiter, headerLine } = findLayout(text, columns);
  const header = splitRecords(text, delimiter).find(({ line }) => line === headerLine)?.cells ?? [];
  const values = header.map((name) => cells[matchingName(Object.keys(cells), name.trim()) ?? ""] ?? "");
  return Papa.unparse([values], { delimiter: header.length > 1 ? delimiter : "," });
}
