import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import { backslashes, byteEscapes, escaping, UNPRINTABLE } from "../literal/escapes";
import { atomsOf, outdented, type Piece, type Quoting, type Reading } from "../literal/piece";
import { keyPartOf, lastPartOf, partsOf, spanOfNode, type Language } from "./language";

const BYTES = byteEscapes(/x[\da-fA-F]{1,2}|[0-7]{1,3}/);
const IN_QUOTES = [BYTES, backslashes("efnrtv", /[\\$"]|u\{[\da-fA-F]+\}/)];
const IN_HEREDOC = [BYTES, backslashes("efnrtv", /[\\$]|u\{[\da-fA-F]+\}/)];
const IN_APOSTROPHES: Reading = [/\\[\\']/y, (source) => source.slice(1)];
const TEXT = ["string_content", "escape_sequence"];

/** @param quote the character that would end it, or a backslash if there is none */
function interpolating(open: string, close: string, quote: string, holdsLines: boolean): Quoting {
  const spell = escaping(quote, holdsLines, (code) => `\\u{${code.toString(16)}}`);
  return {
    open,
    close,
    spell: (character, rest) => (character === "$" ? "\\$" : spell(character, rest)),
    interpolate: (written) => written,
  };
}

export const php: Language = {
  strings: ["string", "encapsed_string", "heredoc", "nowdoc"],
  bindings: {
    assignment_expression: ["left", "right"],
    const_element: [keyPartOf, lastPartOf],
    property_element: ["name", "default_value"],
    array_element_initializer: [keyPartOf, lastPartOf],
    argument: ["name", lastPartOf],
    simple_parameter: ["name", "default_value"],
    function_definition: ["name"],
    method_declaration: ["name"],
    class_declaration: ["name"],
  },
  join: ".",
  sigil: /^\$(?:this->)?/,
  formats: "percent",
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    if (source.startsWith("<<<", start)) return heredocPiece(node, source);
    const body = { start: start + 1, end: end - 1 };
    const holdsLines = source.slice(start, end).includes("\n");
    const quoting = interpolating('"', '"', '"', holdsLines);
    if (source[start] === '"')
      return {
        start,
        end,
        quoting,
        fallbacks: [],
        atoms: atomsOf(source, body, IN_QUOTES, holesIn(node, source)),
      };
    if (source[start] !== "'") return undefined;
    const spell: Quoting["spell"] = (character) => {
      if (UNPRINTABLE.test(character) || (character === "\n" && !holdsLines)) return undefined;
      return "\\'".includes(character) ? `\\${character}` : character;
    };
    const atoms = atomsOf(source, body, [IN_APOSTROPHES]);
    return { start, end, atoms, quoting: { open: "'", close: "'", spell }, fallbacks: [quoting] };
  },
};

/** Every form reads as `{$name}`, which nothing after it can change. */
function holesIn(node: Node | null, source: string): (Span & { text: string })[] {
  return (node ? partsOf(node) : [])
    .filter(({ type }) => !TEXT.includes(type))
    .map((part) => {
      const { start, end } = spanOfNode(part);
      const code = source.slice(start, end);
      if (part.previousSibling?.type === "{")
        return { start: start - 1, end: source.indexOf("}", end) + 1, text: `{${code}}` };
      // Outside braces, a key has no quotes.
      return {
        start,
        end,
        text: `{${code.replace(/^\$\{(\w+)\}$/, "$$$1").replace(/\[([A-Za-z_]\w*)\]$/, "['$1']")}}`,
      };
    });
}

/** The terminator's indentation is taken off each line, and the line break before it is no part of the text. */
function heredocPiece(node: Node, source: string): Piece | undefined {
  const { start, end } = spanOfNode(node);
  const written = source.slice(start, end);
  const [head, quote = "", word = ""] = /^<<<[ \t]*(["']?)(\w+)\1\n/.exec(written) ?? [];
  const terminator = new RegExp(`\\n([ \\t]*)${word}(?![\\w\\P{ASCII}])`, "u").exec(written);
  // The grammar is looser than PHP about what ends a heredoc.
  if (head === undefined || !terminator || terminator.index + terminator[0].length !== written.length)
    return undefined;
  const indent = terminator[1] ?? "";
  const body = { start: start + head.length, end: start + Math.max(head.length, terminator.index) };
  const atoms =
    quote === "'"
      ? atomsOf(source, body, [])
      : atomsOf(source, body, IN_HEREDOC, holesIn(node.childForFieldName("value"), source));
  const quoting = (quote: string, word: string): Quoting => {
    const [open, close] = [`<<<${quote}${word}${quote}\n`, `\n${indent}${word}`];
    if (quote !== "'") return { ...interpolating(open, close, "\\", true), indent };
    return {
      open,
      close,
      indent,
      spell: (character) => (UNPRINTABLE.test(character) ? undefined : character),
    };
  };
  return {
    start,
    end,
    atoms: outdented(atoms, indent.length, ({ source }) => source === "\n", false),
    quoting: quoting(quote, word),
    fallbacks: [quoting(quote, `${word}_END`), quoting("", word), interpolating('"', '"', '"', false)],
  };
}
