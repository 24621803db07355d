import { isMap, isNode, isScalar, isSeq, parseAllDocuments, type Scalar } from "yaml";
import type { Span } from "../anchor";
import type { Entry, Fault, Outline } from "../outline";
import { dataOutline } from "./dataOutline";
import { scalarRewrites } from "./yamlScalar";

/** Checking that keys are unique takes quadratic time, and a repeated one is refused as ambiguous anyway. */
const OPTIONS = { prettyErrors: false, uniqueKeys: false };

export function yamlOutline(source: string): Outline {
  const [entries, faults]: [Entry[], Fault[]] = [[], []];
  /** @param owner where its key starts, or else its list */
  const visit = (node: unknown, path: string[], owner: number, key?: Span): void => {
    if (!isNode(node) || !node.range) return;
    const [start, end] = node.range;
    const string: Entry["string"] = () => {
      if (!isScalar(node) || typeof node.value !== "string") return undefined;
      const depth = owner - source.lastIndexOf("\n", owner - 1) - 1;
      const scalar = { start, end, depth, text: node.value, type: node.type as Scalar.Type };
      return {
        start,
        end,
        text: node.value,
        interpolations: [],
        rewrites: (text) => scalarRewrites(source, scalar, text),
      };
    };
    entries.push({ path, key, start, end, string });
    if (isSeq(node)) node.items.forEach((item, index) => visit(item, [...path, String(index)], start));
    if (isMap(node))
      for (const { key, value } of node.items) {
        if (!isScalar(key)) continue;
        const [from, to] = key.range ?? [start, start];
        visit(value, [...path, String(key.value)], from, { start: from, end: to });
      }
  };
  for (const { errors, contents } of parseAllDocuments(source, OPTIONS)) {
    for (const { message, pos } of errors)
      faults.push({ start: pos[0], end: pos[1], message: `this is not valid YAML (${message})` });
    visit(contents, [], 0);
  }
  return dataOutline(entries, faults);
}
