import { findNodeAtLocation, getNodeValue, parseTree, type Node } from "jsonc-parser";
import type { Json, Row } from "../../record/row";
import { isRecord } from "../../text/json";
import { matchingName } from "../columns";

export interface CellEdit {
  row: Row;
  column: string;
  cell: Json;
}

/** JSON or JSON lines with one cell set: an edit for each object on the row's line that may be the row. */
export function jsonEdits(text: string, edit: CellEdit): string[] {
  const start = startOfLine(text, edit.row);
  const end = `${text}\n`.indexOf("\n", start);
  // JSON lines are no document, so the row's own line is parsed too.
  const readings = [
    { offset: 0, root: parseTree(text) },
    { offset: start, root: parseTree(text.slice(start, end)) },
  ];
  const edits = readings.flatMap(({ offset, root }) =>
    objectsIn(root)
      .filter((node) => offset + node.offset >= start && offset + node.offset < end)
      .flatMap((node) => {
        const path = pathIn(getNodeValue(node), edit);
        return path ? withJsonValue(text, offset, node, path, edit.cell) : [];
      }),
  );
  return [...new Set(edits)];
}

/** The same for YAML. */
export async function yamlEdits(text: string, edit: CellEdit): Promise<string[]> {
  const { isMap, isNode, parseAllDocuments, stringify, visit } = await import("yaml");
  const start = startOfLine(text, edit.row);
  const plain = stringify(edit.cell, { lineWidth: 0 }).trimEnd();
  const json = JSON.stringify(edit.cell);
  const spellings = plain.includes("\n") || typeof edit.cell === "object" ? [json] : [plain, json];
  const edits: string[] = [];
  for (const document of parseAllDocuments(text))
    visit(document, {
      Map: (_, map) => {
        const [from = 0, to = 0] = map.range ?? [];
        if (to <= start) return visit.SKIP;
        // The row's line may hold only its dash.
        const isHere = from >= start && !/\S.*\n/.test(text.slice(start, from).replace(/^\s*-+/, ""));
        const path = isHere ? pathIn(map.toJS(document), edit) : undefined;
        if (!path) return from > start ? visit.SKIP : undefined;
        const [old, parent] = [map.getIn(path, true), path.length > 1 ? map.getIn(path.slice(0, -1)) : map];
        const endOf = (offset: number): number => text.slice(0, offset).trimEnd().length;
        for (const value of spellings)
          if (isNode(old) && old.range) {
            const [first, last] = old.range;
            const gap = text[first - 1] === ":" ? " " : "";
            edits.push(text.slice(0, first) + gap + value + text.slice(Math.max(first, endOf(last))));
          } else if (isMap(parent) && parent.range) {
            const [first, last] = parent.range;
            const indent = " ".repeat(first - text.lastIndexOf("\n", first - 1) - 1);
            const at = endOf(parent.flow ? last - 1 : last);
            const pair = `${stringify(path.at(-1)).trimEnd()}: ${value}`;
            edits.push(`${text.slice(0, at)}${parent.flow ? ", " : `\n${indent}`}${pair}${text.slice(at)}`);
          }
        return undefined;
      },
    });
  return edits;
}

/** Where the column belongs in an object, if that may be the row. A promptfoo test keeps its columns in `vars`. */
function pathIn(object: unknown, { row, column }: CellEdit): string[] | undefined {
  if (!isRecord(object) || !isRecord(row.value)) return undefined;
  const isTest = isRecord(object.vars) && !("vars" in row.value);
  const cells = isTest && isRecord(object.vars) ? object.vars : object;
  const own = row.value;
  const differs = ([name, cell]: [string, unknown]): boolean =>
    !isTest && typeof cell === "string" && typeof own[name] === "string" && own[name] !== cell;
  const isRelated = isTest || Object.keys(cells).some((name) => name in own);
  if (!isRelated || Object.entries(cells).some(differs)) return undefined;
  const name = matchingName(Object.keys(cells), column);
  const [top = ""] = column.split(".");
  const path = name === undefined && isRecord(cells[top]) ? column.split(".") : [name ?? column];
  return isTest ? ["vars", ...path] : path;
}

/** jsonc-parser's own edits lay the whole line out anew. */
function withJsonValue(text: string, offset: number, object: Node, path: string[], cell: Json): string[] {
  const spliced = (from: number, length: number, added: string): string[] => [
    text.slice(0, offset + from) + added + text.slice(offset + from + length),
  ];
  const old = findNodeAtLocation(object, path);
  if (old) return spliced(old.offset, old.length, JSON.stringify(cell));
  const last = findNodeAtLocation(object, path.slice(0, -1))?.children?.at(-1);
  const [key, value] = last?.children ?? [];
  if (!last || !key || !value) return [];
  const colon = text.slice(offset + key.offset + key.length, offset + value.offset);
  const before = text.slice(text.lastIndexOf("\n", offset + last.offset) + 1, offset + last.offset);
  const gap = before.trim() === "" ? `\n${before}` : colon.endsWith(" ") ? " " : "";
  const pair = `${JSON.stringify(path.at(-1))}${colon}${JSON.stringify(cell)}`;
  return spliced(last.offset + last.length, 0, `,${gap}${pair}`);
}

function objectsIn(node: Node | undefined): Node[] {
  const inner = node?.children?.flatMap(objectsIn) ?? [];
  return node?.type === "object" ? [node, ...inner] : inner;
}

function startOfLine(text: string, { line = 1 }: Row): number {
  return line === 1 ? 0 : text.split("\n", line - 1).join("\n").length + 1;
}
