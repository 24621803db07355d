import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import { backslashes, byteEscapes, escaping, UNPRINTABLE } from "../literal/escapes";
import { atomsOf, outdented, type Atom, type Piece, type Quoting, type Reading } from "../literal/piece";
import { childrenOfType, spanOfNode, type Heredoc, type Language } from "./language";

const CODE_POINTS: Reading = [
  /\\u\{[\da-fA-F \t]*\}/y,
  (source) =>
    (source.slice(2).match(/[\da-f]+/gi) ?? [])
      .map((digits) => String.fromCodePoint(Math.min(parseInt(digits, 16), 0x10ffff)))
      .join(""),
];
const ESCAPES = [
  byteEscapes(/x[\da-fA-F]{1,2}|[0-7]{1,3}/),
  CODE_POINTS,
  backslashes("abefnrstv", /u[\da-fA-F]{4}|[^]/),
];
const CLOSING_BRACKETS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };
const CONTINUATION = "\\\n";
const TAB_WIDTH = 8;

export const ruby: Language = {
  strings: ["string", "heredoc_beginning"],
  bindings: {
    assignment: ["left", "right"],
    operator_assignment: ["left", "right"],
    pair: ["key", "value"],
    keyword_parameter: ["name", "value"],
    optional_parameter: ["name", "value"],
    method: ["name", "body"],
    singleton_method: ["name", "body"],
    class: ["name"],
    module: ["name"],
  },
  formats: "percent",
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    const open = /^(?:["']|%[qQ]?[^\w\s])/.exec(source.slice(start, start + 3))?.[0];
    if (open === undefined) return undefined;
    const body = { start: start + open.length, end: end - 1 };
    const holdsLines = open.startsWith("%") || source.slice(start, end).includes("\n");
    const close = CLOSING_BRACKETS[open.slice(-1)] ?? open.slice(-1);
    const marks = open.slice(-1) + close;
    const fallbacks = [interpolating('"', '"', '"', holdsLines)];
    if (open !== "'" && !open.startsWith("%q")) {
      const atoms = interpolatedAtoms(source, body, node);
      return (
        atoms && { start, end, atoms, fallbacks, quoting: interpolating(open, close, marks, holdsLines) }
      );
    }
    const escaped = `\\${marks}`;
    const reading: Reading = [/\\[^]/y, (pair) => (escaped.includes(pair.slice(1)) ? pair.slice(1) : pair)];
    const spell: Quoting["spell"] = (character) => {
      if (UNPRINTABLE.test(character) || (character === "\n" && !holdsLines)) return undefined;
      return escaped.includes(character) ? `\\${character}` : character;
    };
    return {
      start,
      end,
      fallbacks,
      atoms: atomsOf(source, body, [reading]),
      quoting: { open, close, spell },
    };
  },
  heredocsIn(root, source) {
    // The grammar doesn't link a body to its opener. They come in the same order.
    const bodies = root.descendantsOfType("heredoc_body");
    let taken = 0;
    return root.descendantsOfType("heredoc_beginning").flatMap((opener, at): Heredoc[] => {
      const body = bodies[at];
      if (!opener || !body) return [];
      const start = source.indexOf("\n", Math.max(opener.endIndex, taken));
      taken = body.endIndex;
      const piece = (): Piece | undefined => heredocPiece(source, spanOfNode(opener), start, body);
      return start < 0 ? [] : [{ opensAt: opener.startIndex, start, end: body.endIndex, piece }];
    });
  },
};

/** @param marks the characters that would end it */
function interpolating(open: string, close: string, marks: string, holdsLines: boolean): Quoting {
  const spell = escaping("\\", holdsLines);
  return {
    open,
    close,
    spell: (character, rest) =>
      marks.includes(character) || (character === "#" && /^[{$@]/.test(rest))
        ? `\\${character}`
        : spell(character, rest),
    interpolate: (written) => `#${written}`,
  };
}

/** `#{name}` reads as `{name}`, which checks fill as a placeholder. In other texts a # before one is just text. */
function interpolatedAtoms(source: string, body: Span, node: Node): Atom[] | undefined {
  const holes = childrenOfType(node, "interpolation").map((hole) => {
    const code = source.slice(hole.start + 1, hole.end);
    return { ...hole, text: code.startsWith("{") ? code : `{${code}}` };
  });
  const atoms = atomsOf(source, body, ESCAPES, holes);
  // Control and meta escapes write key strokes, not text.
  return atoms.some((atom) => /^\\[cCM]$/.test(atom.source)) ? undefined : atoms;
}

/** It reaches from the opener to the terminator, and the code after the opener is part of its quoting. */
function heredocPiece(source: string, opener: Span, lineEnd: number, node: Node): Piece | undefined {
  const [, dash = "", quote = "", word = ""] =
    /^<<([~-]?)(["'`]?)(.*)\2$/.exec(source.slice(opener.start, opener.end)) ?? [];
  const [start, end] = [opener.start, node.endIndex];
  const lines = source.slice(lineEnd + 1, end).split("\n");
  // The grammar is looser than Ruby about what ends a heredoc.
  const endsAt = lines.findIndex((line) => (dash ? line.replace(/^[ \t]+/, "") : line) === word);
  if (quote === "`" || endsAt !== lines.length - 1 || (source[end] ?? "\n") !== "\n") return undefined;

  const terminator = lines[endsAt] ?? "";
  const body = { start: lineEnd + 1, end: end - terminator.length };
  const atoms = quote === "'" ? atomsOf(source, body, []) : interpolatedAtoms(source, body, node);
  if (!atoms || atoms.at(-1)?.source === CONTINUATION) return undefined;
  const margin = dash === "~" ? marginOf(atoms) : "";
  if (margin === undefined) return undefined;

  const code = source.slice(opener.end, lineEnd);
  const quoting = (dash: string, quote: string, suffix = ""): Quoting => {
    const [open, close] = [`<<${dash}${quote}${word}${suffix}${quote}${code}\n`, terminator + suffix];
    const indent = dash === "~" ? margin : "";
    if (quote !== "'") return { ...interpolating(open, close, "", true), indent };
    return {
      open,
      close,
      indent,
      spell: (character) => (UNPRINTABLE.test(character) ? undefined : character),
    };
  };
  const unraw = quote.replace("'", '"');
  return {
    start,
    end,
    atoms: outdented(atoms, margin.length, ({ source }) => source.endsWith("\n"), false),
    quoting: quoting(dash, quote),
    fallbacks: [
      quoting(dash, unraw),
      // For a text that has the terminator as a line, one whose lines are all indented, and one with no last line break.
      quoting(dash, unraw, "_END"),
      quoting(dash && "-", unraw),
      interpolating('"', `"${code}`, '"', false),
    ],
  };
}

/** What `<<~` takes off each line. Undefined where tabs and spaces are so mixed that it differs from line to line. */
function marginOf(atoms: readonly Atom[]): string | undefined {
  const lines = atoms
    .map(({ source }) => (/^[ \t\n]$/.test(source) ? source : source === CONTINUATION ? "x\n" : "x"))
    .join("")
    .split("\n");
  const widthOf = (space: string): number =>
    Array.from(space).reduce((width, one) => width + (one === "\t" ? TAB_WIDTH - (width % TAB_WIDTH) : 1), 0);
  const [margin = ""] = lines
    .flatMap((line) => /^[ \t]*(?=x)/.exec(line) ?? [])
    .sort((one, other) => widthOf(one) - widthOf(other));
  return lines.every((line) => line.startsWith(margin) || margin.startsWith(line)) ? margin : undefined;
}
