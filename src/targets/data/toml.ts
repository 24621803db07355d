import { ParseError, parseTOML, type AST } from "toml-eslint-parser";
import type { Span } from "../anchor";
import { backslashes, escaping, verbatim } from "../literal/escapes";
import { literalOf } from "../literal/literal";
import { atomsOf, type Quoting } from "../literal/piece";
import { Unreadable, type Entry, type Outline, type StringValue } from "../outline";
import { dataOutline } from "./dataOutline";

const ESCAPES = backslashes("befnrt", /["\\]|[ \t]*\n[ \t\n]*|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/);

export function tomlOutline(source: string): Outline {
  const entries: Entry[] = [];
  const visitPair = ({ key, value }: AST.TOMLKeyValue, path: readonly string[]): void =>
    visit(value, [...path, ...key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value))], {
      start: key.range[0],
      end: key.range[1],
    });
  const visit = (node: AST.TOMLContentNode, path: string[], key?: Span): void => {
    const [start, end] = node.range;
    const isString = node.type === "TOMLValue" && node.kind === "string";
    entries.push({
      path,
      key,
      start,
      end,
      string: () => (isString ? stringAt(source, start, end) : undefined),
    });
    if (node.type === "TOMLArray")
      node.elements.forEach((item, index) => visit(item, [...path, String(index)]));
    if (node.type === "TOMLInlineTable") for (const pair of node.body) visitPair(pair, path);
  };
  for (const node of parsed(source).body[0].body) {
    if (node.type === "TOMLKeyValue") visitPair(node, []);
    else for (const pair of node.body) visitPair(pair, node.resolvedKey.map(String));
  }
  return dataOutline(entries);
}

function parsed(source: string): AST.TOMLProgram {
  try {
    return parseTOML(source);
  } catch (error) {
    if (error instanceof ParseError)
      throw new Unreadable(`this is not valid TOML (${error.message})`, error.index);
    throw error;
  }
}

function stringAt(source: string, start: number, end: number): StringValue {
  // A line break straight after three quotes is no part of the value.
  const open = /^(?:"""\n?|'''\n?|["'])/.exec(source.slice(start, end))?.[0] ?? "";
  const close = open.trim();
  const isLiteral = close.startsWith("'");
  const quote = '"'.repeat(close.length);
  const basic = (open: string): Quoting => ({ open, close: quote, spell: escaping(quote) });
  return literalOf(source, [
    {
      start,
      end,
      fallbacks: [basic(quote.length > 1 ? `${quote}\n` : quote)],
      atoms: atomsOf(
        source,
        { start: start + open.length, end: end - close.length },
        isLiteral ? [] : [ESCAPES],
      ),
      quoting: isLiteral ? { open, close, spell: verbatim(close, close.length > 1) } : basic(open),
    },
  ]);
}
