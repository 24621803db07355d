import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import { literalOf } from "../literal/literal";
import { Unreadable, type Entry, type Outline, type StringValue } from "../outline";
import { LAST_CHILD, spanOfNode, type Heredoc, type Language } from "./language";

/** Quoted strings that make one value. */
interface Run extends Span {
  nodes: Node[];
  /** It is added to something that is not a string. */
  isPartial: boolean;
}

const ADJACENT = ["concatenated_string", "chained_string"];
const JOINS = ["binary_expression", "binary_operator", "binary", ...ADJACENT];
const FUNCTIONS = ["arrow_function", "function_expression", "lambda", "lambda_expression"];
const RETURNS = ["return_statement", "return_expression", "return"];
/** What may stand around a string and leave it the value in all but white space and placeholders. */
const WRAPPING_CALL =
  /(?:\b\w+(?:\.|::))*\b(?:dedent|cleandoc|from_template|fromTemplate|(?:String|Cow)::from|(?:[sS]tring|MessageFormat|util)\.[fF]ormat|Sprintf|TrimSpace|(?:format|formatdoc|indoc)!)\s*[({]|^(?:format|sprintf)\(/g;
const BEFORE = /^[\s({&]*[\w.]*$/;
const AFTER =
  /^[\s)};]*(?:$|as\s|satisfies\s|%|\.(?:[lr]?strip|[tT]rim\w*|format\w*|stripIndent|to_string|to_owned|into)\(|\.(?:[lr]?strip|chomp|squish|freeze)\b)/;
const COMMENT = /(?:#|\/\/).*/g;

export function codeOutline(language: Language, root: Node, source: string): Outline {
  if (root.hasError) throw new Unreadable("the file doesn't parse", firstError(root).startIndex);
  const heredocs = language.heredocsIn?.(root, source) ?? [];
  const openedAt = new Map(heredocs.map((heredoc) => [heredoc.opensAt, heredoc]));
  const heredocAround = (offset: number): Heredoc | undefined =>
    heredocs.find(({ start, end }) => start < offset && offset <= end);
  const runsUnder = (node: Node | null): Run[] =>
    (node ? runsIn(language, node, source) : [])
      .filter(({ start }) => !heredocAround(start))
      // A heredoc can't be one piece of several, as its text lies elsewhere.
      .map((run) =>
        run.nodes.length > 1 && run.nodes.some(({ startIndex }) => openedAt.has(startIndex))
          ? { ...run, isPartial: true }
          : run,
      );
  const valueOf = ({ nodes, start }: Run): StringValue | undefined => {
    const heredoc = openedAt.get(start);
    if (heredoc) {
      const piece = heredoc.piece();
      return piece && { ...literalOf(source, [piece]), start: heredoc.start, opensAt: start };
    }
    const [first, ...rest] = nodes.flatMap((node) => language.pieceOf(node, source) ?? []);
    return first && rest.length === nodes.length - 1 ? literalOf(source, [first, ...rest]) : undefined;
  };
  const stringIn = (value: Node): StringValue | undefined => {
    const [{ start, end }, [run]] = [spanOfNode(value), runsUnder(value)];
    if (!run || run.isPartial) return undefined;
    const before = source.slice(start, run.start).replace(COMMENT, "");
    const after = source.slice(run.end, end).replace(COMMENT, "");
    const bare = before.replace(WRAPPING_CALL, "");
    const isWhole = BEFORE.test(bare) && (AFTER.test(after) || (bare !== before && /^\s*,/.test(after)));
    return isWhole ? valueOf(run) : undefined;
  };
  return {
    entries: entriesIn(language, root, source, stringIn),
    takesShortNames: true,
    strings: () => runsUnder(root).flatMap((run) => (run.isPartial ? [] : (valueOf(run) ?? []))),
    stringAt: (given) => {
      const offset = heredocAround(given)?.opensAt ?? given;
      const run = runsUnder(root.firstChildForIndex(Math.max(0, offset - 1))).find(
        ({ end }) => end >= offset,
      );
      const value = run && valueOf(run);
      if (!value || (value.opensAt ?? value.start) > offset) return undefined;
      if (run.isPartial)
        throw new Unreadable("this string is only a part of one that is built at run time", offset);
      return value;
    },
  };
}

// Both walks go from the top down: asking a node for its parent costs as much as the file is long.

function runsIn({ strings }: Language, root: Node, source: string): Run[] {
  const runs: Run[] = [];
  const partial = new Set<number>();
  // A chain of joins is as deep as it is long, so it is flattened once and without recursion.
  const flattened = new Set<number>();
  const operandsOf = (whole: Node): Node[] => {
    const operands: Node[] = [];
    for (let waiting = [whole], node; (node = waiting.pop());) {
      const { type } = node;
      if (
        ADJACENT.includes(type) ||
        (JOINS.includes(type) && node.childForFieldName("operator")?.type === "+")
      ) {
        flattened.add(node.id);
        waiting.push(...partsOf(node).reverse());
      } else operands.push(node);
    }
    return operands;
  };
  for (const node of root.descendantsOfType([...strings, ...JOINS])) {
    if (!node || node.startIndex < (runs.at(-1)?.end ?? 0) || flattened.has(node.id)) continue;
    // That rules out arithmetic, and TypeScript's type `string`, whose node has the name of a quoted one.
    if (!/["'`%]|<</.test(source.slice(node.startIndex, node.endIndex))) continue;
    const nodes = operandsOf(node);
    const quoted = nodes.filter(({ type }) => strings.includes(type));
    if (quoted.length === nodes.length)
      runs.push({ ...spanOfNode(node), nodes, isPartial: partial.has(node.startIndex) });
    else for (const { startIndex } of quoted) partial.add(startIndex);
  }
  return runs;
}

function entriesIn(
  { bindings }: Language,
  root: Node,
  source: string,
  stringIn: (value: Node) => StringValue | undefined,
): Entry[] {
  const entries: Entry[] = [];
  const scopes: { end: number; path: string[]; key?: Span }[] = [];
  for (const node of root.descendantsOfType([...Object.keys(bindings), ...RETURNS])) {
    // A keyword's node may have the same type as its statement's.
    if (!node?.isNamed) continue;
    while ((scopes.at(-1)?.end ?? Infinity) <= node.startIndex) scopes.pop();
    // What a function returns goes by the function's name.
    const [nameField, valueField] = bindings[node.type] ?? [undefined, LAST_CHILD];
    const name = nameField === undefined ? undefined : node.childForFieldName(nameField);
    if (name === null) continue;
    const own = name
      ? [source.slice(name.startIndex, name.endIndex).replace(/^(?:self|this)\.|^:(?!:)|^["'`]|["'`]$/g, "")]
      : [];
    const path = [...(scopes.at(-1)?.path ?? []), ...own];
    const key = name ? spanOfNode(name) : scopes.at(-1)?.key;
    scopes.push({ end: node.endIndex, path, key });
    const bound =
      valueField === LAST_CHILD ? lastPartOf(node) : valueField && node.childForFieldName(valueField);
    const value = bound && bound.id !== name?.id && resultOf(bound);
    if (value && path.length > 0)
      entries.push({ path, key, ...spanOfNode(value), string: () => stringIn(value) });
  }
  return entries;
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

/** Listing a node's children is slow, and needed only where it ends in a comment. */
function lastPartOf(node: Node): Node | undefined {
  const last = node.lastNamedChild;
  return last?.isExtra ? partsOf(node).at(-1) : (last ?? undefined);
}

function partsOf(node: Node): Node[] {
  return node.namedChildren.filter((child): child is Node => child?.isExtra === false);
}

function firstError(node: Node): Node {
  const inner = node.isError ? undefined : node.children.find((child) => child?.hasError);
  return inner ? firstError(inner) : node;
}
