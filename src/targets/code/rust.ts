import { backslashes, DOUBLED_BRACES, doubling, escaping, verbatim } from "../literal/escapes";
import { atomsOf, type Quoting, type Speller } from "../literal/piece";
import { spanOfNode, textBefore, type Language } from "./language";

const ESCAPES = backslashes("nrt", /[\\'"0]|\n[ \t\n]*|x[0-7][\da-fA-F]|u\{[\da-fA-F_]+\}/);
/** In these macros a brace is syntax, and the compiler checks it. */
const FORMAT_MACRO =
  /\b(?:(?:format(?:_args|doc)?|e?print(?:ln)?|panic)!\s*[({[]|write(?:ln)?!\s*\([^,()"]+,)\s*$/;
const FIELD = /\\u\{[^}]*\}|\\\\|\{\{|\}\}|(\{[^{}]*\})/g;
const RAW_FIELD = /\{\{|\}\}|(\{[^{}]*\})/g;

export const rust: Language = {
  strings: ["string_literal", "raw_string_literal"],
  bindings: {
    const_item: ["name", "value"],
    static_item: ["name", "value"],
    let_declaration: ["pattern", "value"],
    field_initializer: ["field", "value"],
    assignment_expression: ["left", "right"],
    function_item: ["name", "body"],
    mod_item: ["name"],
    impl_item: ["type"],
  },
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    const [open, hashes] = /^(?:r(#*))?"/.exec(source.slice(start, end)) ?? [];
    if (open === undefined) return undefined;
    const body = { start: start + open.length, end: end - 1 - (hashes?.length ?? 0) };
    const formats = textBefore(source, start, FORMAT_MACRO) !== undefined;
    const inside = source.slice(body.start, body.end);
    const holes = [...(formats ? inside : "").matchAll(hashes === undefined ? FIELD : RAW_FIELD)].flatMap(
      ({ 1: field, index }) =>
        field ? { start: body.start + index, end: body.start + index + field.length } : [],
    );
    const readings = [...(hashes === undefined ? [ESCAPES] : []), ...(formats ? [DOUBLED_BRACES] : [])];
    const atoms = atomsOf(source, body, readings, holes);

    const quoting = (open: string, close: string, spell: Speller): Quoting => ({
      open,
      close,
      spell: formats ? doubling("{}", spell) : spell,
      interpolate: formats ? (written) => written : undefined,
    });
    const holdsLines = atoms.some(({ source }) => source === "\n");
    const plain = quoting(
      '"',
      '"',
      escaping('"', holdsLines, (code) => `\\u{${code.toString(16)}}`),
    );
    if (hashes === undefined) return { start, end, atoms, quoting: plain, fallbacks: [] };
    const raw = (marks: string): Quoting => quoting(`r${marks}"`, `"${marks}`, verbatim(`"${marks}`, true));
    return { start, end, atoms, quoting: raw(hashes), fallbacks: [raw(`${hashes}#`), plain] };
  },
};
