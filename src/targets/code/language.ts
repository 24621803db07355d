import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import type { Piece } from "../literal/piece";
import type { Marks } from "../outline";

/** What differs between programming languages, in terms of their tree-sitter grammars. */
export interface Language {
  /** The node types of a quoted string. */
  strings: string[];
  /** Node types that name something: where the name is, and the value. With no value it is only a scope. */
  bindings: Record<string, [name: Part, value?: Part]>;
  /** The operator that joins strings, if it is not `+`. */
  join?: string;
  /** What stands before a variable's name, and is no part of a target's. */
  sigil?: RegExp;
  /** The fields of its own `format` and `sprintf`. */
  formats?: Marks;
  /** LangChain's templates in this language are Python's format strings. */
  hasBraceTemplates?: boolean;
  /** Undefined for a string that is not text, such as bytes. */
  pieceOf(node: Node, source: string): Piece | undefined;
  heredocsIn?(root: Node, source: string): Heredoc[];
  /** @param scope a node of one of its `bindings` that has no value */
  docstringOf?(scope: Node): Node | undefined;
}

/** A field's name, or a way to find a child that the grammar doesn't name. */
export type Part = string | ((node: Node) => Node | undefined);

/** A string whose text lies below the line that opens it. The span is that text's, from the line break before it. */
export interface Heredoc extends Span {
  /** Where its opener starts, which is a node of one of the language's `strings`. */
  opensAt: number;
  piece(): Piece | undefined;
}

export function partsOf(node: Node): Node[] {
  return node.namedChildren.filter((child): child is Node => child?.isExtra === false);
}

/** Listing a node's children is slow, and needed only where it ends in a comment. */
export function lastPartOf(node: Node): Node | undefined {
  const last = node.lastNamedChild;
  return last?.isExtra ? partsOf(node).at(-1) : (last ?? undefined);
}

/** The first of a key and a value. A value by itself has none. */
export function keyPartOf(node: Node): Node | undefined {
  return node.namedChildCount > 1 ? partsOf(node).at(-2) : undefined;
}

export function spanOfNode({ startIndex, endIndex }: Node): Span {
  return { start: startIndex, end: endIndex };
}

export function childrenOfType(node: Node, type: string): Span[] {
  return node.namedChildren.flatMap((child) => (child?.type === type ? spanOfNode(child) : []));
}

/** The match of a pattern that ends with `$`, in the text just before an offset. */
export function textBefore(source: string, offset: number, pattern: RegExp): string | undefined {
  return pattern.exec(source.slice(Math.max(0, offset - 200), offset))?.[0];
}
