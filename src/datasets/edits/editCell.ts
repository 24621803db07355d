import { isDeepStrictEqual } from "node:util";
import { problemInFile } from "../../problem";
import type { Json, Row } from "../../record/row";
import { extensionOf } from "../../targets/fileKinds";
import { parsedJson } from "../../text/json";
import { cellOf, columnNames, matchingName, textOfValue, valueAt, type Columns } from "../columns";
import { loadRows } from "../loadRows";
import { tableEdits } from "./tableEdits";
import { jsonEdits, yamlEdits, type CellEdit } from "./treeEdits";

/** Each try reads the whole file back, and a file on one line offers a try for every row. */
const MOST_TRIES = 8;

/**
 * A dataset's text with one cell changed or added. Its format offers edits, and none is trusted: the first that
 * reads back as that change and no other is taken.
 */
export async function withCell(
  folder: string,
  text: string,
  row: Row & { file: string },
  { column, value }: { column: string; value: string | boolean },
  columns: Columns,
): Promise<string> {
  const { file, line } = row;
  const rowsIn = async (one: string): Promise<Row[]> => (await loadRows(folder, file, columns, one)).rows;
  const before = await rowsIn(text);
  const cell = asTypedBefore(value, valueAt(row.value, column));
  const names = [...columnNames(before), column];
  const wanted = before.map((one) =>
    names.map((name) =>
      one.id === row.id && matchingName([name], column) ? textOfValue(cell) : (cellOf(one, name) ?? ""),
    ),
  );
  // A cell that holds the changed one, as `meta` holds `meta.label`, changes with it.
  const comparable = (table: string[][]): string[][] =>
    table.map((cells) => cells.filter((_, at) => !column.startsWith(`${names[at] ?? ""}.`)));

  for (const edited of (await editsOf(file, text, { row, column, cell }, columns)).slice(0, MOST_TRIES)) {
    const after = await rowsIn(edited).catch(() => []);
    const got = after.map((one) => names.map((name) => cellOf(one, name) ?? ""));
    if (isDeepStrictEqual(comparable(got), comparable(wanted))) return edited;
  }
  throw problemInFile(
    file,
    line,
    `"${column}" can't be set here without changing or repeating another row. Edit it there yourself.`,
  );
}

/** A row of an earlier run as the file has it today. Its id follows its content, which these columns may have changed. */
export function sameRowIn(rows: readonly Row[], earlier: Row, edited: readonly string[]): Row | undefined {
  const isEdited = (name: string): boolean =>
    edited.some((one) => matchingName([name], one) !== undefined || one.startsWith(`${name}.`));
  const others = columnNames([earlier]).filter((name) => !isEdited(name));
  const alike = rows.filter((row) => others.every((name) => cellOf(row, name) === cellOf(earlier, name)));
  return (
    alike.find(({ id }) => id === earlier.id) ??
    (alike.length === 1 ? alike[0] : alike.find(({ line }) => line === earlier.line))
  );
}

/** A number or an object stays one, if what was typed is JSON. */
function asTypedBefore(value: string | boolean, old: Json | undefined): Json {
  const isText = typeof value !== "string" || old === undefined || typeof old === "string";
  return isText ? value : ((parsedJson(value) as Json | undefined) ?? value);
}

function editsOf(file: string, text: string, edit: CellEdit, columns: Columns): string[] | Promise<string[]> {
  const extension = extensionOf(file);
  if (extension === "csv" || extension === "tsv") return tableEdits(text, edit, columns);
  return extension.startsWith("y") ? yamlEdits(text, edit) : jsonEdits(text, edit);
}
