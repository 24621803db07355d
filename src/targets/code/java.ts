import { backslashes, escaping, unicodeEscape } from "../literal/escapes";
import { atomsOf, outdented, type Quoting, type Reading, type Speller } from "../literal/piece";
import { spanOfNode, type Language } from "./language";

const ESCAPES = backslashes("bfnrst", /[\n\\'"]|[0-3][0-7]{0,2}|[4-7][0-7]?|u+[\da-fA-F]{4}/);
/** What `Character.isWhitespace` takes, and a text block so strips from the end of each line. */
const SPACE = "[ \\t\\f\\v\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u205f\\u3000]";
const LINE_END: Reading = [new RegExp(`(?<!${SPACE})${SPACE}+\\n`, "y"), () => "\n"];

/** The compiler reads `\u` before anything else, so it is no escape for a control character. */
const byCode = (code: number): string =>
  code < 256 ? `\\${code.toString(8).padStart(3, "0")}` : unicodeEscape(code);

const PLAIN: Quoting = { open: '"', close: '"', spell: escaping('"', false, byCode) };
const escapedInBlock = escaping('"""', true, byCode);

const inBlock: Speller = (character, rest) => {
  // These are white space to the compiler even as `\u` escapes, and it would strip them.
  if (/[\u2028\u2029]/.test(character)) return undefined;
  const endsLine = /^[ \t]$/.test(character) && /^(\n|$)/.test(rest);
  return endsLine ? `\\${character === " " ? "s" : "t"}` : escapedInBlock(character, rest);
};

export const java: Language = {
  strings: ["string_literal"],
  bindings: {
    variable_declarator: ["name", "value"],
    assignment_expression: ["left", "right"],
    element_value_pair: ["key", "value"],
    method_declaration: ["name"],
    class_declaration: ["name"],
    interface_declaration: ["name"],
  },
  formats: "percent",
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    const open = /^""".*\n/.exec(source.slice(start, end))?.[0];
    if (open === undefined) {
      const atoms = atomsOf(source, { start: start + 1, end: end - 1 }, [ESCAPES]);
      return { start, end, atoms, quoting: PLAIN, fallbacks: [] };
    }
    const lines = source.slice(start + open.length, end - 3).split("\n");
    const trailing = new RegExp(`(?<!${SPACE})${SPACE}*$`).exec(lines.at(-1) ?? "")?.[0] ?? "";
    const indents = lines.flatMap((line, at) => {
      const indent = new RegExp(`^${SPACE}*`).exec(line)?.[0] ?? "";
      return indent === line && at < lines.length - 1 ? [] : indent;
    });
    const indent = indents.reduce((least, other) => (other.length < least.length ? other : least));
    const body = { start: start + open.length, end: end - 3 - trailing.length };
    const atoms = atomsOf(source, body, [ESCAPES, LINE_END]);
    const quoting: Quoting = {
      open,
      close: '"""',
      indent,
      closingIndent: trailing === lines.at(-1) ? trailing : indent,
      spell: inBlock,
    };
    const inner = outdented(atoms, indent.length, ({ source }) => source.endsWith("\n"), false);
    return { start, end, quoting, atoms: inner, fallbacks: [PLAIN] };
  },
};
