import type { Node } from "@vscode/tree-sitter-wasm";
import { commonIndentOf } from "../fit";
import { outdented, textOfAtoms, type Piece, type Quoting } from "../literal/piece";
import { partsOf, textBefore } from "./language";

/** Of a Python function or class. */
export function docstringOf(scope: Node): Node | undefined {
  const body = scope.childForFieldName("body");
  const first = body?.firstNamedChild?.isExtra ? partsOf(body)[0] : body?.firstNamedChild;
  const value =
    first?.type === "expression_statement" && first.namedChildCount === 1 && first.firstNamedChild;
  return value && /^(?:concatenated_)?string$/.test(value.type) ? value : undefined;
}

/** Frameworks read a docstring as `inspect.getdoc` does, so its indentation and its closing line are quoting. */
export function docstringPiece(piece: Piece, node: Node, source: string): Piece | undefined {
  const own = piece.quoting.close.length > 1 && textBefore(source, piece.start, /\n[ \t]+$/)?.slice(1);
  const scope = own && node.parent?.parent?.parent;
  if (!scope || docstringOf(scope)?.id !== node.id || !/^(?:function|class)_/.test(scope.type))
    return undefined;

  const written = piece.atoms.map((atom) => atom.source).join("");
  const head = /^[ \t]*\n?/.exec(written)?.[0] ?? "";
  const tail = /\n[ \t]*$/.exec(written.slice(head.length))?.[0] ?? "";
  const atoms = piece.atoms.slice(head.length, piece.atoms.length - tail.length);
  const startsInline = !head.endsWith("\n");
  const lines = textOfAtoms(atoms).split("\n");
  const indented = lines.slice(startsInline ? 1 : 0);
  const indent = indented.some((line) => /[^ \t]/.test(line)) ? commonIndentOf(indented) : own;

  // A margin that is written with escapes is left in the text.
  const inner = outdented(atoms, indent.length, ({ text }) => text === "\n", false);
  const expected = lines.map((line) => line.replace(/^[ \t]*/, (space) => space.slice(indent.length)));
  if (textOfAtoms(inner) !== expected.join("\n")) return undefined;

  const framed = (quoting: Quoting, head: string, tail: string): Quoting => ({
    ...quoting,
    indent,
    startsInline: !head.endsWith("\n"),
    open: quoting.open + head,
    // Python leaves the closing line in a docstring that has no other line to take a margin from.
    close: (head.endsWith("\n") ? tail : "") + quoting.close,
    beforeLongClose: head.endsWith("\n") ? "" : tail || (lines.length === 1 ? `\n${own}` : ""),
  });
  const all = [piece.quoting, ...piece.fallbacks];
  const [quoting = piece.quoting, ...fallbacks] = all.map((one) => framed(one, head, tail));
  // Only a first line that stands below the quotes can be less indented than all the others.
  const below = all.map((one) => framed(one, "\n", tail || `\n${own}`));
  return { ...piece, atoms: inner, quoting, fallbacks: [...fallbacks, ...below] };
}
