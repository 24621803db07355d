import type { Node } from "@vscode/tree-sitter-wasm";
import type { Fault } from "../outline";
import { spanOfNode } from "./language";

const message = "the file doesn't parse";

/** The tokens that the parser skipped or made up. An error's node may also hold whole statements, which are sound. */
export function faultsIn(root: Node): Fault[] {
  const faults: Fault[] = [];
  for (let waiting = root.hasError ? [root] : [], node; (node = waiting.pop());) {
    const children = node.children.filter((child) => child !== null);
    const erring = children.filter(({ hasError }) => hasError);
    const stray = node.isError ? children.filter((child) => !child.isExtra && child.childCount === 0) : [];
    for (const token of stray) faults.push({ ...spanOfNode(token), message });
    if (erring.length + stray.length === 0)
      faults.push({ ...spanOfNode(node), message, isVague: !node.isError && !node.isMissing });
    for (const child of erring) waiting.push(child);
  }
  return faults.sort((one, other) => one.start - other.start);
}
