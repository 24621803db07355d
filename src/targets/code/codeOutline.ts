import type { Node } from "@vscode/tree-sitter-wasm";
import { literalOf } from "../literal/literal";
import type { Outline, StringValue, Use } from "../outline";
import { entriesIn } from "./entries";
import { faultsIn } from "./faults";
import { spanOfNode, type Heredoc, type Language } from "./language";
import { runsIn, type Run } from "./runs";
import { nodesAround, usesOf } from "./uses";

/** What may stand around a string and leave it the value in all but white space and placeholders. */
const WRAPPING_CALL =
  /(?:\bnew\s+)?(?:\b\w+(?:\.|::))*\b(?:dedent|cleandoc|from_template|fromTemplate|\w*Template|\w+Message|(?:String|Cow)::from|(?:[sS]tring|MessageFormat|util)\.[fF]ormat|Sprintf|TrimSpace|(?:format|formatdoc|indoc)!)\s*[({]|^(?:format|sprintf|trim)\(/g;
const BEFORE = /^[\s({&]*[\w.]*$/;
const AFTER =
  /^[\s)};]*(?:$|as\s|satisfies\s|%|\.(?:[lr]?strip|[tT]rim\w*|format\w*|stripIndent|to_string|to_owned|into)\(|\.(?:[lr]?strip|chomp|squish|freeze)\b)/;
const COMMENT = /(?:#|\/\/).*/g;
/** A field of a schema stands for its description: Pydantic's, and Zod's. */
const DESCRIBED = /^(?:\w+\.)?Field\([^]*\bdescription\s*=[\s(]*$|\.describe\(\s*$/;

export function codeOutline(language: Language, root: Node, source: string): Outline {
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
  const literalIn = ({ nodes, start }: Run): StringValue | undefined => {
    const heredoc = openedAt.get(start);
    if (heredoc) {
      const piece = heredoc.piece();
      return piece && { ...literalOf(source, [piece]), start: heredoc.start, opensAt: start };
    }
    const [first, ...rest] = nodes.flatMap((node) => language.pieceOf(node, source) ?? []);
    return first && rest.length === nodes.length - 1 ? literalOf(source, [first, ...rest]) : undefined;
  };
  // Naming a file's strings asks for each of them many times.
  const values = new Map<number, StringValue | undefined>();
  const valueOf = (run: Run): StringValue | undefined => {
    if (values.has(run.node.id)) return values.get(run.node.id);
    let known: Use[] | undefined;
    const uses = (): Use[] => (known ??= usesOf({ language, root, source, entries }, run.node));
    const literal = literalIn(run);
    const value = literal && { ...literal, isPartial: run.isPartial, uses };
    values.set(run.node.id, value);
    return value;
  };
  const stringIn = (value: Node): StringValue | undefined => {
    const [{ start, end }, runs] = [spanOfNode(value), runsUnder(value)];
    const described = runs.findLast((run) => {
      const before = source.slice(start, run.start);
      return DESCRIBED.test(before) && isOutermost(before);
    });
    const run = described ?? runs[0];
    if (!run || run.isPartial) return undefined;
    const before = source.slice(start, run.start).replace(COMMENT, "");
    const after = source.slice(run.end, end).replace(COMMENT, "");
    const bare = before.replace(WRAPPING_CALL, "");
    const isWhole = BEFORE.test(bare) && (AFTER.test(after) || (bare !== before && /^\s*,/.test(after)));
    return described || isWhole ? valueOf(run) : undefined;
  };
  const entries = entriesIn(language, root, source, stringIn);
  let all: Run[] | undefined;
  return {
    entries,
    faults: faultsIn(root),
    takesShortNames: true,
    strings: (isWanted = () => true) =>
      (all ??= runsUnder(root)).flatMap((run) => {
        const span = { start: run.start, end: openedAt.get(run.start)?.end ?? run.end };
        return (!run.isPartial && isWanted(span) && valueOf(run)) || [];
      }),
    stringAt: (given) => {
      const offset = heredocAround(given)?.opensAt ?? given;
      // One statement may end just where the next starts.
      const [run] = [offset - 1, offset].flatMap((index) =>
        runsUnder(root.firstChildForIndex(Math.max(0, index))).filter(({ end }) => end >= offset),
      );
      const value = run && valueOf(run);
      return value && (value.opensAt ?? value.start) <= offset ? value : undefined;
    },
    around: (offset) => {
      const node = root.descendantForIndex(offset, offset + 1);
      return node && node.id !== root.id ? nodesAround(root, node).map(spanOfNode) : [];
    },
  };
}

/** Whether code leaves one call open, and no object or list. */
function isOutermost(code: string): boolean {
  let open = code.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^()[\]{}]/g, "");
  for (let last; last !== open;) [last, open] = [open, open.replace(/\(\)|\[\]|\{\}/g, "")];
  return open === "(" || (open === "((" && /=\s*\(\s*$/.test(code));
}
