import { parse, Template, tokenize } from "@huggingface/jinja";
import type { Slot, Syntax } from "./syntax";

// The engine interprets a template, and never turns it into JavaScript. It was made for chat templates, so
// these are added to match Jinja's defaults: white space, raw blocks, loops over nothing, and how values are printed.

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

export const jinja: Syntax = {
  name: "jinja",
  slotsIn(text) {
    const tokens = tokensOf(text);
    parse(tokens);
    return slotsAmong(tokens);
  },
  render(text, values) {
    const tokens = tokensOf(text);
    const template = new Template("");
    template.parsed = parse(withEmptyLoops(tokens).flatMap(withPrinting));
    const roots = slotsAmong(tokens).map(({ name }) => name.split(".")[0] ?? "");
    return template.render({
      ...Object.fromEntries(roots.map((name) => [name, values.get(name)])),
      __raw: [...text.matchAll(RAW)].map(([, inside]) => inside),
      __print: ([value]: [RuntimeValue]) => (value.type === "StringValue" ? value.value : printed(value)),
    });
  },
};

function tokensOf(text: string): Token[] {
  let count = 0;
  return tokenize(text.replace(RAW, () => `{{ __raw[${count++}] }}`));
}

/** `{{ x }}` becomes `{{ __print([x]) }}`. In a list, a value reaches the function with its type. */
function withPrinting(token: Token): Token[] {
  const [call, ends] = [tokensOf("{{ __print([0]) }}"), 4];
  if (token.type === "OpenExpression") return call.slice(0, ends);
  return token.type === "CloseExpression" ? call.slice(ends + 1) : [token];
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

interface RuntimeValue {
  type: string;
  value: unknown;
}

/** As Python's `repr` has it. */
function printed({ type, value }: RuntimeValue): string {
  if (typeof value === "string") return pythonString(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number")
    return type === "FloatValue" && Number.isInteger(value) ? `${value}.0` : String(value);
  if (Array.isArray(value)) return `[${(value as RuntimeValue[]).map(printed).join(", ")}]`;
  if (!(value instanceof Map)) return type === "NullValue" ? "None" : "";
  const fields = [...(value as Map<string, RuntimeValue>)];
  return `{${fields.map(([name, field]) => `${pythonString(name)}: ${printed(field)}`).join(", ")}}`;
}

function pythonString(text: string): string {
  const inside = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
  return text.includes("'") && !text.includes('"') ? `"${inside}"` : `'${inside.replaceAll("'", "\\'")}'`;
}
