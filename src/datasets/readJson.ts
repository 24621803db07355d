import { findNodeAtLocation, type Node } from "jsonc-parser";
import { problemInFile } from "../problem";
import { dataFrameRows } from "./dataFrame";
import { isJson, JsonText } from "./jsonText";
import { withoutPythonNumbers } from "./pythonNumbers";
import type { Entry, Source } from "./source";

/** An array of rows, an object that wraps one, a table from pandas, or JSON lines under the wrong extension. Undefined for promptfoo's configuration. */
export function readJson(source: Source): Entry[] | undefined {
  const text = withoutPythonNumbers(source.text);
  const json = new JsonText(source);
  const [first, second] = filledLines(text);
  if (first && second && isJson(first.text)) return readLines(text, json);
  const root = json.parse(text, 1);
  const has = (key: string): boolean => findNodeAtLocation(root, [key]) !== undefined;
  if (has("tests") && ["prompts", "defaultTest", "assertionTemplates"].some(has)) return undefined;
  return dataFrameRows(root, json, source, false) ?? itemsOf(arrayOfRows(root, source.file), json);
}

/** A row on each line, or a JSON array or a table from pandas under the wrong extension. */
export function readJsonLines(source: Source): Entry[] {
  const text = withoutPythonNumbers(source.text);
  const json = new JsonText(source);
  const [first, second] = filledLines(text);
  if (first?.text.trimStart().startsWith("[") && (!second || isJson(text)))
    return itemsOf(json.parse(text, 1), json);
  const table = first && !second && dataFrameRows(json.parse(first.text, first.line), json, source, true);
  return table || readLines(text, json);
}

function readLines(lines: string, json: JsonText): Entry[] {
  return Array.from(filledLines(lines), ({ text, line }) => json.entryOf(json.parse(text, line)));
}

function itemsOf(array: Node, json: JsonText): Entry[] {
  return (array.children ?? []).map((node) => json.entryOf(node));
}

function arrayOfRows(root: Node, file: string): Node {
  if (root.type === "array") return root;
  const arrays = (root.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    value?.type === "array" ? [{ name: JSON.stringify(key?.value), value }] : [],
  );
  return onlyArray(arrays, file, ' From pandas, use to_json(orient="records").');
}

export function onlyArray<T>(arrays: readonly { name: string; value: T }[], file: string, advice = ""): T {
  const [only, other] = arrays;
  if (only && !other) return only.value;
  const found = other ? `several arrays (${arrays.map(({ name }) => name).join(", ")})` : "no array";
  throw problemInFile(
    file,
    undefined,
    `the file has ${found}. Give it an array of rows, or an object with exactly one array.${advice}`,
  );
}

/** Lazy, as telling the formats apart takes only two lines. Lines of `//` comments count as empty. */
function* filledLines(text: string): Generator<{ text: string; line: number }> {
  for (const [index, line] of text.split("\n").entries()) {
    if (!/^\s*(\/\/|$)/.test(line)) yield { text: line, line: index + 1 };
  }
}
