import { parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import type { Span } from "../anchor";
import { backslashes, escaping } from "../literal/escapes";
import { literalOf } from "../literal/literal";
import { atomsOf, type Quoting } from "../literal/piece";
import type { Entry, Outline } from "../outline";
import { dataOutline } from "./dataOutline";

const ESCAPES = backslashes("bfnrt", /["\\/]|u[\da-fA-F]{4}/);
const QUOTING: Quoting = { open: '"', close: '"', spell: escaping('"') };

export function jsonOutline(source: string): Outline {
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const faults = errors.map(({ error, offset: start, length }) => ({
    start,
    end: start + length,
    message: `this is not valid JSON (${printParseErrorCode(error)})`,
  }));

  const entries: Entry[] = [];
  const visit = ({ type, offset: start, length, children = [] }: Node, path: string[], key?: Span): void => {
    const end = start + length;
    const string: Entry["string"] = () => {
      if (type !== "string") return undefined;
      const atoms = atomsOf(source, { start: start + 1, end: end - 1 }, [ESCAPES]);
      return literalOf(source, [{ start, end, atoms, quoting: QUOTING, fallbacks: [] }]);
    };
    entries.push({ path, key, start, end, string });
    children.forEach((child, index) => {
      const [name, value] = child.children ?? [];
      if (type === "array") visit(child, [...path, String(index)]);
      else if (name && value)
        visit(value, [...path, String(name.value)], { start: name.offset, end: name.offset + name.length });
    });
  };
  if (root) visit(root, []);
  return dataOutline(entries, faults);
}
