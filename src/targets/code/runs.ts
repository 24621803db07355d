import type { Node } from "@vscode/tree-sitter-wasm";
import type { Span } from "../anchor";
import { partsOf, spanOfNode, type Language } from "./language";

/** Quoted strings that make one value. */
export interface Run extends Span {
  /** The whole of it: one string, or their join. */
  node: Node;
  nodes: Node[];
  /** It is added to something that is not a string. */
  isPartial: boolean;
}

const ADJACENT = ["concatenated_string", "chained_string"];
const JOINS = ["binary_expression", "binary_operator", "binary", ...ADJACENT];

/** It goes from the top down: asking a node for its parent costs as much as the file is long. */
export function runsIn({ strings, join = "+" }: Language, root: Node, source: string): Run[] {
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
        (JOINS.includes(type) && node.childForFieldName("operator")?.type === join)
      ) {
        flattened.add(node.id);
        waiting.push(...partsOf(node).reverse());
      } else operands.push(node);
    }
    return operands;
  };
  for (const node of root.descendantsOfType([...strings, ...JOINS])) {
    if (!node || node.startIndex < (runs.at(-1)?.end ?? 0) || flattened.has(node.id)) continue;
    const span = spanOfNode(node);
    // That rules out arithmetic, and TypeScript's type `string`, whose node has the name of a quoted one.
    if (!/["'`%]|<</.test(source.slice(span.start, span.end))) continue;
    const nodes = operandsOf(node);
    const quoted = nodes.filter(({ type }) => strings.includes(type));
    if (quoted.length === nodes.length)
      runs.push({ ...span, node, nodes, isPartial: partial.has(span.start) });
    else for (const { startIndex } of quoted) partial.add(startIndex);
  }
  return runs;
}
