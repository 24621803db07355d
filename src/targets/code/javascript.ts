import { backslashes, escaping, verbatim } from "../literal/escapes";
import { atomsOf, type Quoting, type Speller } from "../literal/piece";
import { childrenOfType, spanOfNode, textBefore, type Language } from "./language";

const ESCAPES = backslashes(
  "bfnrtv",
  /[0-3][0-7]{0,2}|[4-7][0-7]?|x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]+\}|[^]/,
);

const template = (open: string, spell: Speller, dollar: string | undefined): Quoting => ({
  open,
  close: "`",
  spell: (character, rest) => (character === "$" && rest.startsWith("{") ? dollar : spell(character, rest)),
  interpolate: (written) => written,
});

const TEMPLATE = template("`", escaping("`", true), "\\$");

/** TypeScript too. */
export const javascript: Language = {
  strings: ["string", "template_string"],
  bindings: {
    variable_declarator: ["name", "value"],
    assignment_expression: ["left", "right"],
    pair: ["key", "value"],
    field_definition: ["property", "value"],
    public_field_definition: ["name", "value"],
    enum_assignment: ["name", "value"],
    function_declaration: ["name"],
    method_definition: ["name"],
    class_declaration: ["name"],
    enum_declaration: ["name"],
  },
  hasBraceTemplates: true,
  pieceOf(node, source) {
    const { start, end } = spanOfNode(node);
    const [quote, body] = [source.charAt(start), { start: start + 1, end: end - 1 }];
    // An attribute's string is HTML's, with entities and no escapes.
    if (source[start - 1] === "=" && node.parent?.type === "jsx_attribute") return undefined;
    if (quote !== "`") {
      const quoting = { open: quote, close: quote, spell: escaping(quote) };
      return { start, end, quoting, atoms: atomsOf(source, body, [ESCAPES]), fallbacks: [] };
    }
    const holes = childrenOfType(node, "template_substitution");
    const tag = textBefore(source, start, /\bString\.raw\s*$/);
    if (tag === undefined)
      return { start, end, quoting: TEMPLATE, atoms: atomsOf(source, body, [ESCAPES], holes), fallbacks: [] };
    return {
      start: start - tag.length,
      end,
      atoms: atomsOf(source, body, [], holes),
      fallbacks: [TEMPLATE],
      quoting: template(`${tag}\``, verbatim("`", true), undefined),
    };
  },
};
