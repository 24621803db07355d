import type { Node } from "jsonc-parser";
import { problemInFile } from "../problem";
import type { Json } from "../record/row";
import { isUsualName, matchingName } from "./columns";
import type { JsonText } from "./jsonText";
import type { Entry, Source } from "./source";

type Members = Map<string, Node>;

/**
 * The rows of a table as pandas writes it, in any orient that is not a list of rows. Undefined for other JSON.
 * @param mayBeRow whether the object could also be one row, so that names alone don't make it a table
 */
export function dataFrameRows(
  root: Node,
  json: JsonText,
  source: Source,
  mayBeRow: boolean,
): Entry[] | undefined {
  if (root.type !== "object") return undefined;
  const outer = json.membersOf(root);
  const [names, parts] = [[...outer.keys()], [...outer.values()]];
  if (names.length === 0) return undefined;
  const [columns, data] = [outer.get("columns"), outer.get("data")];
  if (
    columns?.type === "array" &&
    data &&
    isListOf("array", data) &&
    columns.children?.every(({ children }) => !children)
  )
    return underNames(columns, data, json, source);

  const namesColumn = (keys: string[]): boolean =>
    !mayBeRow &&
    (matchingName(keys, source.columns.input) !== undefined || keys.some((key) => isUsualName("input", key)));
  const asRows = (): Entry[] => parts.map((part) => json.entryOf(part));
  if (parts.every(({ type }) => type === "array")) {
    const lengths = new Set(parts.map(({ children }) => children?.length));
    const lists = parts.map(({ children = [] }) => new Map(children.map((cell, at) => [String(at), cell])));
    return parts.length > 1 && lengths.size === 1 && namesColumn(names)
      ? byColumns(names, lists, json)
      : undefined;
  }
  if (!parts.every(({ type }) => type === "object"))
    return !mayBeRow && areNumbers(names) && !parts.some(({ type }) => type === "array")
      ? asRows()
      : undefined;

  const inner = parts.map((part) => json.membersOf(part));
  const keys = [...(inner[0]?.keys() ?? [])];
  const isGrid = inner.every((one) => one.size === keys.length && keys.every((key) => one.has(key)));
  if ((isGrid || !mayBeRow) && inner.every((one) => areNumbers([...one.keys()])))
    return byColumns(names, inner, json);
  if (areNumbers(names)) return asRows();
  const hasColumnsOutside = isGrid && namesColumn(names);
  if (hasColumnsOutside === namesColumn(keys)) return undefined;
  source.warn(1, `the rows' labels, such as "${(hasColumnsOutside ? keys : names)[0] ?? ""}", are left out.`);
  return hasColumnsOutside ? byColumns(names, inner, json) : asRows();
}

/** A row's line is that of its first cell. */
function byColumns(names: string[], columns: Members[], json: JsonText): Entry[] {
  const rows = new Map<string, { line: number; cells: [string, Json][] }>();
  for (const [at, name] of names.entries()) {
    for (const [label, cell] of columns[at] ?? []) {
      const { line, value } = json.entryOf(cell);
      const row = rows.get(label) ?? { line, cells: [] };
      row.cells.push([name, value]);
      rows.set(label, row);
    }
  }
  return Array.from(rows.values(), ({ line, cells }) => ({ line, value: Object.fromEntries(cells) }));
}

/** The orient `split`. */
function underNames(columns: Node, data: Node, json: JsonText, { file }: Source): Entry[] {
  const names = (columns.children ?? []).map(({ value }) => String(value));
  const repeated = names.find((name, at) => names.indexOf(name) < at);
  if (repeated !== undefined)
    throw problemInFile(file, undefined, `two columns are named "${repeated}". Rename one of them.`);
  return (data.children ?? []).map((row) => {
    const { line, value } = json.entryOf(row);
    const cells = value as Json[];
    if (cells.length !== names.length)
      throw problemInFile(
        file,
        line,
        `this row does not have one cell for each of the ${names.length} columns.`,
      );
    return { line, value: Object.fromEntries(names.map((name, at) => [name, cells[at] ?? null])) };
  });
}

function isListOf(type: Node["type"], node: Node): boolean {
  return node.type === "array" && (node.children ?? []).every((child) => child.type === type);
}

/** Row numbers, or the timestamps of an index of dates. */
function areNumbers(keys: readonly string[]): boolean {
  return keys.length > 0 && keys.every((key) => /^-?\d+$/.test(key));
}
