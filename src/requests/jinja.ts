import { parse, tokenize } from "@huggingface/jinja";
import { interpret } from "./jinjaInterpreter";
import { remembered } from "./remembered";
import type { Slot, Syntax } from "./syntax";

// The engine interprets a template, and never turns it into JavaScript. It was made for chat templates, so
// these are added to match Jinja's defaults: white space, raw blocks, loops over nothing, filters, and how values are printed.

type Token = ReturnType<typeof tokenize>[number];

const RAW = /\{%-?\s*raw\s*-?%\}([^]*?)\{%-?\s*endraw\s*-?%\}/g;
const OWN_WORDS = new Set([
  ...[
    "if",
    "elif",
    "else",
    "endif",
    "for",
    "in",
    "endfor",
    "set",
    "endset",
    "macro",
    "endmacro",
    "call",
    "endcall",
  ],
  ...["filter", "endfilter", "break", "continue", "and", "or", "not", "is", "loop", "__raw"],
  ...["true", "false", "none", "True", "False", "None"],
]);

const compiled = remembered((written) => {
  const text = written.replace(/\r\n?/g, "\n");
  const tokens = tokensOf(text);
  // As it is written first, so that an error names nothing that we add.
  try {
    parse(tokens);
  } catch (error) {
    // The parser reads past its last token, and its own message then says nothing of the template.
    throw error instanceof TypeError ? new SyntaxError("it ends before a block or a tag is closed") : error;
  }
  return {
    slots: slotsAmong(tokens),
    program: parse(withPrinting(withEmptyLoops(tokens))),
    raw: [...text.matchAll(RAW)].map(([, inside]) => inside),
  };
});

export const jinja: Syntax = {
  name: "jinja",
  slotsIn: (text) => compiled(text).slots,
  render(text, values) {
    const { slots, program, raw } = compiled(text);
    const roots = slots.map(({ name }) => name.split(".")[0] ?? "");
    return interpret(program, {
      ...Object.fromEntries(roots.map((name) => [name, values.get(name)])),
      __raw: raw,
    });
  },
};

function tokensOf(text: string): Token[] {
  let count = 0;
  return tokenize(text.replace(RAW, () => `{{ __raw[${count++}] }}`));
}

/** `{{ x }}` becomes `{{ (x) | string }}`. */
function withPrinting(tokens: readonly Token[]): Token[] {
  const printed = tokensOf("{{ (x) | string }}");
  return tokens.flatMap((token) => {
    if (token.type === "OpenExpression") return printed.slice(0, 2);
    return token.type === "CloseExpression" ? printed.slice(3) : token;
  });
}

/** A loop over a name that has no value runs no times. */
function withEmptyLoops(tokens: readonly Token[]): Token[] {
  const orEmpty = tokensOf("{{ x | default([]) }}").slice(2, -1);
  let isInLoopHead = false;
  return tokens.flatMap((token, at) => {
    const endsItems =
      isInLoopHead &&
      (token.type === "CloseStatement" || (token.type === "Identifier" && token.value === "if"));
    if (endsItems) isInLoopHead = false;
    if (token.value === "for" && tokens[at - 1]?.type === "OpenStatement") isInLoopHead = true;
    return endsItems ? [...orEmpty, token] : token;
  });
}

/** The names that the template reads, and doesn't bind itself. */
function slotsAmong(tokens: readonly Token[]): Slot[] {
  const bound = new Set<string>();
  const slots: Slot[] = [];
  let [isBinding, isInStatement] = [false, false];
  tokens.forEach(({ type, value }, at) => {
    const [before, after] = [tokens[at - 1], tokens[at + 1]];
    if (type === "OpenStatement" || type === "OpenExpression") isInStatement = type === "OpenStatement";
    if (before?.type === "OpenStatement") isBinding = ["for", "set", "macro"].includes(value);
    else if (value === "in" || type === "Equals" || type === "CloseStatement") isBinding = false;
    if (type !== "Identifier" || OWN_WORDS.has(value)) return;
    if (isBinding) bound.add(value);
    const isTest = before?.value === "is" || (before?.value === "not" && tokens[at - 2]?.value === "is");
    const isNoName =
      /^(?:Dot|Pipe)$/.test(before?.type ?? "") || /^(?:OpenParen|Equals)$/.test(after?.type ?? "");
    if (isTest || isNoName || before?.value === "filter") return;

    let [name, end] = [value, at + 1];
    for (; tokens[end]?.type === "Dot" && tokens[end + 2]?.type !== "OpenParen"; end += 2)
      name += `.${tokens[end + 1]?.value ?? ""}`;
    const isPrintedAlone =
      !isInStatement && before?.type === "OpenExpression" && tokens[end]?.type === "CloseExpression";
    slots.push({ name, written: `{{ ${name} }}`, isOptional: !isPrintedAlone });
  });
  const rootOf = ({ name }: Slot): string => name.split(".")[0] ?? "";
  const optional = new Set(slots.filter(({ isOptional }) => isOptional).map(rootOf));
  return slots
    .filter((slot) => !bound.has(rootOf(slot)))
    .map((slot) => ({ ...slot, isOptional: optional.has(rootOf(slot)) }));
}
