import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import type { Entry, StringValue } from "../outline";
import { lastPartOf, spanOfNode, type Language, type Part } from "./language";

const FUNCTIONS = ["arrow_function", "function_expression", "lambda", "lambda_expression"];
const RETURNS = ["return_statement", "return_expression", "return"];
const AROUND_NAME = /^(?:self|this)\.|^:(?!:)|^["'`]|["'`]$/g;

/** Every named value, in the order of the file. */
export function entriesIn(
  language: Language,
  root: Node,
  source: string,
  stringIn: (value: Node) => StringValue | undefined,
): Entry[] {
  const { bindings, sigil = /^/ } = language;
  const entries: Entry[] = [];
  const scopes: { end: number; path: string[]; key?: Span }[] = [];
  for (const node of root.descendantsOfType([...Object.keys(bindings), ...RETURNS])) {
    // A keyword's node may have the same type as its statement's.
    if (!node?.isNamed) continue;
    while ((scopes.at(-1)?.end ?? Infinity) <= node.startIndex) scopes.pop();
    // What a function returns goes by the function's name.
    const { type } = node;
    const [namePart, valuePart] = bindings[type] ?? [undefined, lastPartOf];
    const name = namePart && partOf(node, namePart);
    if (namePart && !name) continue;
    const key = name ? spanOfNode(name) : scopes.at(-1)?.key;
    const own =
      name && key ? [source.slice(key.start, key.end).replace(sigil, "").replace(AROUND_NAME, "")] : [];
    const path = [...(scopes.at(-1)?.path ?? []), ...own];
    scopes.push({ end: node.endIndex, path, key });
    const bound = valuePart ? partOf(node, valuePart) : language.docstringOf?.(node);
    const value = bound && bound.id !== (name && name.id) && resultOf(bound);
    if (!value || path.length === 0) continue;
    const kind = !valuePart
      ? "docstring"
      : !namePart
        ? "result"
        : type.endsWith("argument")
          ? "argument"
          : undefined;
    entries.push({ path, key, kind, ...spanOfNode(value), string: () => stringIn(value) });
  }
  return entries;
}

function partOf(node: Node, part: Part): Node | undefined {
  return typeof part === "string" ? (node.childForFieldName(part) ?? undefined) : part(node);
}

/** A function stands for its result. Where that takes a `return`, the `return` is the entry. */
function resultOf(value: Node): Node | undefined {
  const { type } = value;
  const body = FUNCTIONS.includes(type) && value.childForFieldName("body");
  if (body) return resultOf(body);
  if (!/^(?:(?:statement_)?block|arrow_expression_clause|body_statement)$/.test(type)) return value;
  const last = lastPartOf(value);
  return last && !/statement|declaration|return/.test(last.type) ? last : undefined;
}
