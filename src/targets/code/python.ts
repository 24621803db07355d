import { commonIndentOf } from "../fit";
import { backslashes, DOUBLED_BRACES, doubling, escaping, verbatim } from "../literal/escapes";
import { atomsOf, outdented, textOfAtoms, type Piece, type Quoting } from "../literal/piece";
import { docstringOf, docstringPiece } from "./docstring";
import { childrenOfType, spanOfNode, textBefore, type Language } from "./language";

const ESCAPES = backslashes("abfnrtv", /[\n\\'"]|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/);
/** Without Unicode's table of names it can't be decoded, so it is kept as it is, like an interpolation. */
const NAMED_CHARACTER = /\\\\|(\\N\{[^}\n]+\})/g;

export const python: Language = {
  strings: ["string"],
  bindings: {
    assignment: ["left", "right"],
    pair: ["key", "value"],
    keyword_argument: ["name", "value"],
    default_parameter: ["name", "value"],
    typed_default_parameter: ["name", "value"],
    function_definition: ["name"],
    class_definition: ["name"],
  },
  formats: "braces",
  hasBraceTemplates: true,
  docstringOf,
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    const [open = "", prefix = "", quote = ""] =
      /^([a-z]*)("""|'''|"|')/i.exec(source.slice(start, start + 6)) ?? [];
    if (/b/i.test(prefix) || quote === "") return undefined;
    const [isRaw, interpolates] = [/r/i.test(prefix), /[ft]/i.test(prefix)];
    const body = { start: start + open.length, end: end - quote.length };

    const named = [...(isRaw ? "" : source.slice(body.start, body.end)).matchAll(NAMED_CHARACTER)].flatMap(
      ({ 1: written, index }) =>
        written ? { start: body.start + index, end: body.start + index + written.length } : [],
    );
    const fields = childrenOfType(node, "interpolation");
    const outside = named.filter(
      (one) => !fields.some(({ start, end }) => start < one.end && one.start < end),
    );
    const holes = [...fields, ...outside].sort((one, other) => one.start - other.start);
    const readings = [...(isRaw ? [] : [ESCAPES]), ...(interpolates ? [DOUBLED_BRACES] : [])];

    const quoting = (prefix: string, spell: Quoting["spell"]): Quoting => ({
      open: prefix + quote,
      close: quote,
      spell: interpolates ? doubling("{}", spell) : spell,
      interpolate: interpolates || holes.length > 0 ? (written) => written : undefined,
    });
    const escaped = quoting(prefix.replace(/r/i, ""), escaping(quote));
    const piece = {
      start,
      end,
      atoms: atomsOf(source, body, readings, holes),
      quoting: isRaw ? quoting(prefix, verbatim(quote, quote.length > 1)) : escaped,
      fallbacks: isRaw ? [escaped] : [],
    };
    return (
      dedented(piece, source) ?? (interpolates ? undefined : docstringPiece(piece, node, source)) ?? piece
    );
  },
};

/** Inside `textwrap.dedent(…)`, the call is part of the quoting. */
function dedented(piece: Piece, source: string): Piece | undefined {
  const call = textBefore(source, piece.start, /(?<![\w.])(?:textwrap\.)?dedent\(\s*$/);
  const callEnd = /^\s*,?\s*\)/.exec(source.slice(piece.end, piece.end + 200))?.[0];
  if (call === undefined || callEnd === undefined || piece.quoting.close.length === 1) return undefined;

  const continuation = piece.atoms[0]?.text === "" ? piece.atoms[0].source : "";
  const atoms = piece.atoms.slice(continuation ? 1 : 0);
  const lines = textOfAtoms(atoms).split("\n");
  const indent = commonIndentOf(lines);
  const closingIndent = /^[ \t]*$/.exec(lines.at(-1) ?? "")?.[0] ?? indent;

  // A margin that is written with escapes is left in the text, where it does no harm.
  const inner = outdented(atoms, indent.length, ({ text }) => text === "\n", true);
  const expected = lines.map((line) => (/^[ \t]*$/.test(line) ? "" : line.slice(indent.length))).join("\n");
  if (textOfAtoms(inner) !== expected) return undefined;

  const inCall = (quoting: Quoting): Quoting => ({
    ...quoting,
    indent,
    closingIndent,
    open: call + quoting.open + (quoting === piece.quoting ? continuation : ""),
    close: quoting.close + callEnd,
  });
  return {
    start: piece.start - call.length,
    end: piece.end + callEnd.length,
    atoms: inner,
    quoting: inCall(piece.quoting),
    fallbacks: [...piece.fallbacks.map(inCall), piece.quoting, ...piece.fallbacks],
  };
}
