import { backslashes, byteEscapes, escaping, verbatim } from "../literal/escapes";
import { atomsOf, type Quoting } from "../literal/piece";
import { spanOfNode, type Language } from "./language";

const BYTES = byteEscapes(/x[\da-fA-F]{2}|[0-7]{3}/);
const ESCAPES = backslashes("abfnrtv", /[\\"]|u[\da-fA-F]{4}|U[\da-fA-F]{8}/);

const INTERPRETED: Quoting = { open: '"', close: '"', spell: escaping('"') };
const inRaw = verbatim("`", true);
const RAW: Quoting = {
  open: "`",
  close: "`",
  spell: (character, rest) => (character === "`" ? '` + "`" + `' : inRaw(character, rest)),
};

export const go: Language = {
  strings: ["interpreted_string_literal", "raw_string_literal"],
  bindings: {
    const_spec: ["name", "value"],
    var_spec: ["name", "value"],
    short_var_declaration: ["left", "right"],
    assignment_statement: ["left", "right"],
    keyed_element: ["key", "value"],
    function_declaration: ["name"],
    method_declaration: ["name"],
  },
  formats: "percent",
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    const isRaw = source[start] === "`";
    return {
      start,
      end,
      quoting: isRaw ? RAW : INTERPRETED,
      fallbacks: isRaw ? [INTERPRETED] : [],
      atoms: atomsOf(source, { start: start + 1, end: end - 1 }, isRaw ? [] : [BYTES, ESCAPES]),
    };
  },
};
