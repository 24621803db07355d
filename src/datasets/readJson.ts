import { findNodeAtLocation, type Node } from "jsonc-parser";
import { problemInFile } from "../problem";
import { isJson, JsonText } from "./jsonText";
import type { Entry, Source } from "./source";

/** An array of rows, an object that wraps one, or JSON lines under the wrong extension. Undefined for promptfoo's configuration. */
export function readJson(source: Source): Entry[] | undefined {
  const [first, second] = filledLines(source.text);
  if (first && second && isJson(first.text)) return readLines(source);
  const json = new JsonText(source);
  const root = json.parse(source.text, 1);
  const has = (key: string): boolean => findNodeAtLocation(root, [key]) !== undefined;
  return has("tests") && (has("prompts") || has("defaultTest"))
    ? undefined
    : readDocument(source, json, root);
}

/** A row on each line, or a JSON array under the wrong extension. */
export function readJsonLines(source: Source): Entry[] {
  const [first, second] = filledLines(source.text);
  const isOneArray = first?.text.trimStart().startsWith("[") && (!second || isJson(source.text));
  return isOneArray ? readDocument(source) : readLines(source);
}

function readLines(source: Source): Entry[] {
  const json = new JsonText(source);
  return Array.from(filledLines(source.text), ({ text, line }) => json.entryOf(json.parse(text, line)));
}

function readDocument(
  source: Source,
  json = new JsonText(source),
  root = json.parse(source.text, 1),
): Entry[] {
  const rows = arrayOfRows(root, source.file);
  return (rows.children ?? []).map((node) => json.entryOf(node));
}

function arrayOfRows(root: Node, file: string): Node {
  if (root.type === "array") return root;
  const arrays = (root.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    value?.type === "array" ? [{ name: JSON.stringify(key?.value), value }] : [],
  );
  return onlyArray(arrays, file);
}

export function onlyArray<T>(arrays: readonly { name: string; value: T }[], file: string): T {
  const [only, other] = arrays;
  if (only && !other) return only.value;
  const found = other ? `several arrays (${arrays.map(({ name }) => name).join(", ")})` : "no array";
  throw problemInFile(
    file,
    undefined,
    `the file has ${found}. Give it an array of rows, or an object with exactly one array.`,
  );
}

/** Lazy, as telling the formats apart takes only two lines. Lines of `//` comments count as empty. */
function* filledLines(text: string): Generator<{ text: string; line: number }> {
  for (const [index, line] of text.split("\n").entries()) {
    if (!/^\s*(\/\/|$)/.test(line)) yield { text: line, line: index + 1 };
  }
}
