import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import { commonIndentOf } from "../fit";
import { backslashes, escaping, unicodeEscape, verbatim } from "../literal/escapes";
import {
  atomsOf,
  linesOfAtoms,
  textOfAtoms,
  type Atom,
  type Piece,
  type Quoting,
  type Reading,
} from "../literal/piece";
import { childrenOfType, keyPartOf, lastPartOf, partsOf, spanOfNode, type Language } from "./language";

const FENCE = '"""';
const ESCAPES = backslashes("bnrt", /[\\'"$]|u[\da-fA-F]{4}/);
/** A raw string has no escapes, and interpolates a character instead: `${'$'}`. */
const CHARACTER: Reading = [
  /\$\{(["'])(?:[^\\]|\\[bnrt\\'"$]|\\u[\da-fA-F]{4})\1\}/y,
  (source) => (source[3] === "\\" ? ESCAPES[1](source.slice(3, -2)) : source.slice(3, -2)),
];
const STARTS_INTERPOLATION = /^[\p{L}\p{Nl}_{`]/u;
const NAME = String.raw`\$([\p{L}\p{Nl}_][\p{L}\p{Nl}\p{Nd}_]*|` + "`[^`\\n]+`)";

const [escaped, raw] = [escaping('"'), verbatim(FENCE, true)];
const PLAIN: Quoting = {
  open: '"',
  close: '"',
  spell: (character, rest) =>
    character === "$" && STARTS_INTERPOLATION.test(rest) ? "\\$" : escaped(character, rest),
  interpolate: (written) => written,
};
const RAW: Quoting = {
  ...PLAIN,
  open: FENCE,
  close: FENCE,
  spell: (character, rest) =>
    character === "$" && STARTS_INTERPOLATION.test(rest)
      ? "${'$'}"
      : (raw(character, rest) ??
        `\${'${character === '"' ? character : unicodeEscape(character.charCodeAt(0))}'}`),
};

/** What follows `=`, also in a getter or a function that is one expression. */
function assignedPartOf(node: Node): Node | undefined {
  const last = lastPartOf(node);
  if (last?.type === "getter" || last?.type === "function_body") return assignedPartOf(last);
  return node.children.some((child) => child?.type === "=") ? last : undefined;
}

const firstOfType = (type: string) => (node: Node) => partsOf(node).find((part) => part.type === type);

export const kotlin: Language = {
  strings: ["string_literal", "multiline_string_literal"],
  bindings: {
    property_declaration: [
      (node) => firstOfType("variable_declaration")(node)?.firstNamedChild ?? undefined,
      assignedPartOf,
    ],
    class_parameter: [firstOfType("identifier"), assignedPartOf],
    assignment: ["left", "right"],
    value_argument: [keyPartOf, lastPartOf],
    infix_expression: [
      (node) => (node.namedChild(1)?.text === "to" ? partsOf(node)[0] : undefined),
      lastPartOf,
    ],
    function_declaration: ["name", assignedPartOf],
    class_declaration: ["name"],
    object_declaration: ["name"],
  },
  formats: "percent",
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    const isRaw = source.startsWith(FENCE, start);
    const quote = isRaw ? FENCE.length : 1;
    const body = { start: start + quote, end: end - quote };
    const atoms = atomsOf(
      source,
      body,
      isRaw ? [CHARACTER] : [ESCAPES, CHARACTER],
      holesIn(node, source, body, isRaw),
    );
    const piece = { start, end, atoms, quoting: isRaw ? RAW : PLAIN, fallbacks: isRaw ? [PLAIN] : [] };
    const [call, kind] = (isRaw && /^\s*\.trim(Indent|Margin)\(\)/.exec(source.slice(end, end + 200))) || [];
    return call === undefined ? piece : trimmed(piece, call, kind === "Margin");
  },
};

/** `$name` reads as `${name}`, which no letter after it can change. The grammar misses the short form in a plain string. */
function holesIn(node: Node, source: string, body: Span, isRaw: boolean): (Span & { text?: string })[] {
  const isCharacter = ({ start }: Span): boolean => {
    CHARACTER[0].lastIndex = start;
    return CHARACTER[0].test(source);
  };
  const long = childrenOfType(node, "interpolation").filter(({ start }) => source[start + 1] === "{");
  const short = [
    ...source.slice(body.start, body.end).matchAll(new RegExp(isRaw ? NAME : `\\\\.|${NAME}`, "gu")),
  ]
    .flatMap(({ 0: written, 1: name, index }) => {
      const start = body.start + index;
      return name ? { start, end: start + written.length, text: `\${${name}}` } : [];
    })
    .filter(({ start }) => !long.some((hole) => hole.start <= start && start < hole.end));
  return [...long.filter((hole) => !isCharacter(hole)), ...short].sort(
    (one, other) => one.start - other.start,
  );
}

/** `trimIndent()` and `trimMargin()` are part of the quoting. Both drop a blank first line and a blank last one. */
function trimmed(piece: Piece, call: string, hasBars: boolean): Piece {
  const lines = linesOfAtoms(piece.atoms);
  const texts = lines.map((line) => textOfAtoms(line).replace(/\n$/, ""));
  // Kotlin counts other characters as line breaks and indentation too. Then the string is left as it is written.
  if (lines.length === 1 || texts.some((text) => /\r|^[ \t]*[^\S \t]|^[ \t]*\p{Cc}(?<!\t)/u.test(text)))
    return piece;
  const isBlank = (at: number): boolean => /^[ \t]*$/.test(texts.at(at) ?? "");
  const indent = hasBars
    ? (texts.flatMap((text) => /^[ \t]*\|/.exec(text) ?? []).at(-1) ?? "|")
    : commonIndentOf(texts);
  // It counts a margin's characters, whether they are tabs or spaces.
  const isDeeper = (text: string): boolean => /^[ \t]?$|^[ \t]/.test(text.slice(indent.length));
  if (!hasBars && texts.every(isDeeper) && texts.some((text) => /\S/.test(text))) return piece;
  const kept = lines.slice(isBlank(0) ? 1 : 0, isBlank(-1) ? -1 : undefined).flatMap((line): Atom[] => {
    const start = (hasBars ? /^[ \t]*\|/ : /^[ \t]*/).exec(textOfAtoms(line))?.[0].length ?? 0;
    return line.slice(hasBars ? start : Math.min(start, indent.length));
  });
  const head = isBlank(0) ? "\n" : "";
  const tail = isBlank(-1) ? `\n${texts.at(-1) ?? ""}` : "";
  const framed = (head: string, tail: string): Quoting => ({
    ...RAW,
    open: FENCE + head,
    close: tail + FENCE + call,
    indent,
  });
  return {
    ...piece,
    end: piece.end + call.length,
    atoms: tail ? kept.slice(0, -1) : kept,
    quoting: framed(head, tail),
    fallbacks: [framed("\n", tail || "\n"), PLAIN],
  };
}
