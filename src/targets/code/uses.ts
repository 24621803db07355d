import type { Node } from "@vscode/tree-sitter-wasm";
import { holds, type Span } from "../anchor";
import type { Entry, Use } from "../outline";
import { spanOfNode, type Language } from "./language";

/** One parsed file. */
export interface Code {
  language: Language;
  root: Node;
  source: string;
  entries: readonly Entry[];
}

interface Call extends Span {
  callee: string;
}

/** What holds statements. */
const BODY =
  /^(?:module|program|source_file|compilation_unit|then|do)$|block$|body$|^(?:body|compound)_statement$|(?:declaration|statement)_list$/;
const ARGUMENTS = /^(?:(?:value_|annotation_|attribute_)?argument(?:s|_list)|token_tree|type_parameter)$/;
const ROLE = "(system|developer|user|human|assistant|ai|model)";
const ROLE_FIRST = new RegExp(`^[([]\\s*["']${ROLE}["']\\s*,`);
const ROLE_KEY = new RegExp(`^["':]?role["']?\\s*(?::|=>|=|to)\\s*\\S*?${ROLE}\\b`, "i");
const ROLE_CLASS = new RegExp(`(?<![a-z])${ROLE}(?:Chat)?Message`, "i");
const MESSAGE_KEY = /^(?:content|text|parts|template)$/i;
/** A message has a role, a text and little else. */
const MOST_MESSAGE_KEYS = 6;
const TRIMMING_CALL = /(?:dedent|cleandoc|trim)$/;
const TRIMMED = /^(?:\s*,?\s*\)|\s*\.(?:[lr]?strip|[tT]rim\w*|stripIndent)\(\))*\s*/;
const TEMPLATE_CALL = /(?:from_?(?:template|messages)|PromptTemplate)$/i;
/** What hands a function or a class to a model: a decorator or a base class, or else a keyword or a call. */
const TOOL_DECLARATION = /@[\w.]*(?:tool|kernel_function|ai_function)|\((?:\w+\.)?(?:Signature|BaseTool)\)/i;
const TOOL_TAKER =
  /tool|^functions$|(?:output|result|response)_?(?:type|schema|format|model)|structured_output/i;
/** A name that is mentioned more often than this is no prompt's. */
const MOST_MENTIONS = 20;

export function usesOf(code: Code, node: Node): Use[] {
  const span = spanOfNode(node);
  const entry = code.entries.findLast((one) => holds(one, span));
  const mentions = (): Use[] => (entry ? mentionsOf(code, entry).map((mention) => useAt(code, mention)) : []);
  if (entry?.kind === "docstring") {
    const definition = node.parent?.parent?.parent;
    const whole = definition?.parent?.type === "decorated_definition" ? definition.parent : definition;
    const documentsTool =
      TOOL_DECLARATION.test(code.source.slice(whole?.startIndex ?? span.start, span.start)) ||
      mentions().some(({ names, calls }) => [names[0], calls[0]].some((word) => TOOL_TAKER.test(word ?? "")));
    return [{ names: entry.path.slice(-1), calls: [], filling: "none", documentsTool }];
  }
  const own = useAt(code, node);
  const isVariable = entry?.kind !== "argument" && own.calls.every((call) => TRIMMING_CALL.test(call));
  const later = isVariable && own.names.length > 0 ? mentions() : [];
  return [own, ...later];
}

/** The node and those around it, up to its statement. */
export function nodesAround(root: Node, node: Node): Node[] {
  const nodes: Node[] = [];
  for (
    let at = root.childWithDescendant(node);
    at;
    at = at.id === node.id ? null : at.childWithDescendant(node)
  )
    if (BODY.test(at.type) && at.id !== node.id) nodes.length = 0;
    else nodes.push(at);
  return nodes.reverse();
}

function useAt(code: Code, node: Node): Use {
  const span = spanOfNode(node);
  const nodes = nodesAround(code.root, node);
  const statement = spanOfNode(nodes.at(-1) ?? node);
  const entries = code.entries.filter((entry) => holds(entry, span) && holds(statement, entry)).reverse();
  const calls = nodes.flatMap((one, at): Call[] => {
    if (!ARGUMENTS.test(one.type)) return [];
    const before = code.source.slice(
      Math.max(nodes[at + 1]?.startIndex ?? 0, one.startIndex - 100),
      one.startIndex,
    );
    return [
      {
        ...spanOfNode(one),
        callee: /[\w.:>!@$-]*$/.exec(before.replace(/<[^<>]*>$/, "").trimEnd())?.[0] ?? "",
      },
    ];
  });
  const names = entries.map(({ path }) => path.at(-1) ?? "");
  const call = calls.find(({ callee }) => !TRIMMING_CALL.test(callee));
  const keys = names.filter((_, at) => call && entries[at] && holds(call, entries[at]));
  const byClass = keys.every((key) => MESSAGE_KEY.test(key))
    ? ROLE_CLASS.exec(call?.callee ?? "")?.[1]
    : undefined;
  return {
    names,
    calls: calls.map(({ callee }) => callee),
    role: (byClass ?? roleAround(code.source, nodes, names))?.toLowerCase(),
    filling: fillingOf(code, span, call, keys),
  };
}

/** As in `("system", …)` and `{ role: "system", content: … }`. */
function roleAround(
  source: string,
  nodes: readonly Node[],
  [name = ""]: readonly string[],
): string | undefined {
  const headOf = ({ startIndex }: Node): string => source.slice(startIndex, startIndex + 60);
  for (const [at, node] of nodes.entries()) {
    const inner = nodes[at - 1];
    if (!inner || node.namedChildCount > MOST_MESSAGE_KEYS) continue;
    const first = ROLE_FIRST.exec(headOf(node));
    if (first && node.firstNamedChild?.id !== inner.id) return first[1];
    const keys = MESSAGE_KEY.test(name) ? node.namedChildren : [];
    const [role] = keys.flatMap(
      (key) => (key && key.id !== inner.id && ROLE_KEY.exec(headOf(key))?.[1]) || [],
    );
    if (role) return role;
  }
  return undefined;
}

/** @param keys those that the string is under, inside the call */
function fillingOf(
  { language, source }: Code,
  span: Span,
  call: Call | undefined,
  keys: string[],
): Use["filling"] {
  const after = source.slice(span.end, span.end + 200).replace(TRIMMED, "");
  const { callee = "", start = 0, end = 0 } = call ?? {};
  const isFirst =
    call !== undefined && /^\(\s*(?:[\w.]*(?:dedent|cleandoc)\(\s*)?$/.test(source.slice(start, span.start));
  if (
    language.hasBraceTemplates &&
    TEMPLATE_CALL.test(callee) &&
    keys.every((key) => /^(?:messages|prefix|suffix)$/.test(key) || MESSAGE_KEY.test(key))
  )
    return /template_?format\W+(?:jinja|mustache)/i.test(source.slice(start, end)) ? "none" : "braces";
  if (/^\.format(?:_map|ted)?\(/.test(after) && language.formats) return language.formats;
  if (/^%\s*[\w([{@]/.test(after) && language.formats) return "percent";
  if (
    /^\.substitute\(/.test(after) ||
    (isFirst &&
      /^(?:string\.)?Template$/.test(callee) &&
      /\bimport (?:string\b|Template\b[^]*\.substitute\()/.test(source))
  )
    return "dollar";
  if (isFirst && /^(?:[sS]tring\.[fF]ormat|format|v?sprintf|fmt\.Sprintf)$/.test(callee))
    return language.formats;
  // These take the text as it is, or fill only the names that they know.
  const isFinal =
    /Message$/.test(callee) || (/Agent$/.test(callee) && /^(?:global_)?instruction$/.test(keys[0] ?? ""));
  return isFinal || /^\.replace\w*\(/i.test(after) ? "none" : undefined;
}

/** By name alone, with no regard to scopes. A key is mentioned as `.key` or `["key"]`, and a function by its call. */
function mentionsOf({ root, source, entries }: Code, { path, kind }: Entry): Node[] {
  const name = path.at(-1) ?? "";
  if (!/^\w+$/.test(name)) return [];
  const found = [...source.matchAll(new RegExp(`\\b${name}\\b(["']\\])?`, "g"))];
  const keyEnds = new Set(entries.map(({ key }) => key?.end));
  return found
    .filter(({ index }) => !keyEnds.has(index + name.length))
    .slice(0, MOST_MENTIONS)
    .flatMap(({ 0: written, 1: subscript, index }) => {
      const node = root.namedDescendantForIndex(index, index + written.length);
      if (
        !node ||
        !(subscript ? /subscript|index|element/ : /identifier$|^(?:name|constant)$/).test(node.type)
      )
        return [];
      const isCalled = source[index + written.length] === "(";
      if (isCalled) return kind === "result" ? (node.parent ?? []) : [];
      return /[.$]/.test(source.charAt(index - 1)) ? (node.parent ?? []) : node;
    });
}
