import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import type { Piece } from "../literal/piece";

/** What differs between programming languages, in terms of their tree-sitter grammars. */
export interface Language {
  /** The node types of a quoted string. */
  strings: string[];
  /** Node types that name something: the field of the name, and of the value. With no value it is only a scope. */
  bindings: Record<string, [name: string, value?: string]>;
  /** Undefined for a string that is not text, such as bytes. */
  pieceOf(node: Node, source: string): Piece | undefined;
  heredocsIn?(root: Node, source: string): Heredoc[];
}

/** A string whose text lies below the line that opens it. The span is that text's, from the line break before it. */
export interface Heredoc extends Span {
  /** Where its opener starts, which is a node of one of the language's `strings`. */
  opensAt: number;
  piece(): Piece | undefined;
}

/** Stands for a field that the grammar doesn't name: the value is the last child. */
export const LAST_CHILD = "last child";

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
