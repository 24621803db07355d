import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import { backslashes, DOUBLED_BRACES, doubling, escaping, verbatim } from "../literal/escapes";
import { atomsOf, outdented, type Piece, type Quoting, type Reading, type Speller } from "../literal/piece";
import { childrenOfType, lastPartOf, spanOfNode, type Language } from "./language";

const ESCAPES = backslashes("abefnrtv", /[\\'"0]|x[\da-fA-F]{1,4}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/);
const DOUBLED_QUOTE: Reading = [/""/y, () => '"'];

export const csharp: Language = {
  strings: [
    "string_literal",
    "verbatim_string_literal",
    "raw_string_literal",
    "interpolated_string_expression",
  ],
  bindings: {
    variable_declarator: ["name", lastPartOf],
    property_declaration: ["name", "value"],
    assignment_expression: ["left", "right"],
    argument: ["name", lastPartOf],
    method_declaration: ["name", "body"],
    local_function_statement: ["name", "body"],
    class_declaration: ["name"],
  },
  formats: "braces",
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    const [, prefix = "", quotes = ""] = /^([$@]*)("+)/.exec(source.slice(start, end)) ?? [];
    if (source[end - 1] !== '"') return undefined;
    const dollars = prefix.replace("@", "").length;
    const isRaw = quotes.length >= 3 && !prefix.includes("@");
    const holes = dollars > 0 ? holesIn(node, source, dollars, isRaw) : [];
    const quoting = (open: string, spell: Speller): Quoting => ({
      open,
      close: '"',
      spell: dollars > 0 ? doubling("{}", spell) : spell,
      interpolate: dollars > 0 ? (written) => written : undefined,
    });
    const plain = quoting(dollars > 0 ? '$"' : '"', escaping('"'));
    if (isRaw) return rawPiece(source, { start, end }, { dollars, quotes, holes }, plain);

    const isVerbatim = prefix.includes("@");
    const readings = [isVerbatim ? DOUBLED_QUOTE : ESCAPES, ...(dollars > 0 ? [DOUBLED_BRACES] : [])];
    return {
      start,
      end,
      fallbacks: isVerbatim ? [plain] : [],
      atoms: atomsOf(source, { start: start + prefix.length + 1, end: end - 1 }, readings, holes),
      quoting: isVerbatim ? quoting(`${prefix}"`, doubling('"', verbatim('"', true))) : plain,
    };
  },
};

/** The grammar takes `{{{x}}}` for text, where the compiler sees an interpolation in braces. */
function holesIn(node: Node, source: string, dollars: number, isRaw: boolean): Span[] {
  const parsed = childrenOfType(node, "interpolation");
  const holes: Span[] = [];
  for (const { 0: braces, index } of source.slice(node.startIndex, node.endIndex).matchAll(/\{+/g)) {
    const inner = node.startIndex + index + braces.length;
    const opens = isRaw ? braces.length >= dollars : braces.length % 2 === 1;
    if (!opens || inner <= (holes.at(-1)?.end ?? 0)) continue;
    const known = parsed.find(({ start, end }) => start < inner && inner < end);
    const end = known?.end ?? source.indexOf("}".repeat(dollars), inner) + dollars;
    if (inner < end && end < node.endIndex) holes.push({ start: inner - dollars, end });
  }
  return holes;
}

/** It has no escapes: more quotes let it hold quotes, and more dollars braces. */
function rawPiece(
  source: string,
  { start, end }: Span,
  { dollars, quotes, holes }: { dollars: number; quotes: string; holes: Span[] },
  plain: Quoting,
): Piece {
  const inside = source.slice(start + dollars + quotes.length, end - quotes.length);
  const [head = "", tail = ""] = [/^[ \t]*\n/, /\n[ \t]*$/].map((edge) => edge.exec(inside)?.[0]);
  const indent = tail.slice(1);
  const quoting = (dollars: number, quotes: string): Quoting => {
    const spell = verbatim(quotes, head !== "");
    const braces = (brace: string): string => brace.repeat(dollars);
    return {
      open: "$".repeat(dollars) + quotes + head,
      close: tail + quotes,
      indent,
      spell: (character, rest) =>
        dollars > 0 && /[{}]/.test(character) && (character + rest).startsWith(braces(character))
          ? undefined
          : spell(character, head && rest.length < quotes.length ? `${rest}\n` : rest),
      interpolate: dollars > 0 ? (written) => braces("{") + written.slice(1, -1) + braces("}") : undefined,
    };
  };
  const body = {
    start: start + dollars + quotes.length + head.length,
    end: end - quotes.length - tail.length,
  };
  const fields = holes.map((hole) => ({
    ...hole,
    text: `{${source.slice(hole.start + dollars, hole.end - dollars)}}`,
  }));
  const atoms = outdented(
    atomsOf(source, body, [], fields),
    indent.length,
    ({ text }) => text === "\n",
    false,
  );
  const more = dollars > 0 ? dollars + 1 : 0;
  return {
    start,
    end,
    atoms,
    quoting: quoting(dollars, quotes),
    fallbacks: [quoting(dollars, `${quotes}"`), quoting(more, quotes), quoting(more, `${quotes}"`), plain],
  };
}
