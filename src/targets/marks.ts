import { extensionOf, isProse } from "./fileKinds";
import type { Marks, Use } from "./outline";

/** Each pattern finds a doubled mark, a field (in group 1), or a lone mark (in group 2). */
const TOKENS: Record<Marks, RegExp> = {
  braces: /\{\{|\}\}|(\{[\p{L}\p{N}_.]*(?:[!:[][^{}\s"']*)?\})|([{}])/gu,
  percent: /%%|(%(?:\(\w+\)|<\w+>|\d+\$|\[\d+\])?[-+#0,]*\d*(?:\.\d+)?[a-zA-Z]|%\{\w+\})|(%)/g,
  dollar: /\$\$|(\$[A-Za-z_]\w*|\$\{[A-Za-z_]\w*\})|(\$)/g,
};

/** Where the code that fills a text is out of sight, a field of the language's own format strings gives it away. */
const SIGNS: { marks: Marks; languages: string[]; field: RegExp }[] = [
  { marks: "braces", languages: ["py", "ipynb", "cs"], field: /^/ },
  {
    marks: "percent",
    languages: ["py", "ipynb", "go", "java", "kt", "kts", "rb", "php"],
    field: /^%(?:\(\w+\))?[+#]?(?:\.\d+)?[sdvqfrn]$/,
  },
];

export interface Template {
  text: string;
  interpolations: readonly string[];
}

/** Undefined if nothing fills the text later, or if it has a lone mark and so is no such template. */
export function marksOf(
  file: string,
  template: Template,
  uses: readonly Use[] | undefined,
): Marks | undefined {
  const fillings = uses?.flatMap(({ filling }) => filling ?? []) ?? [];
  const isValid = (marks: Marks): boolean => loneMarkIn(marks, template) === undefined;
  if (fillings.length > 0) return fillings.filter((one) => one !== "none").find(isValid);
  if (template.interpolations.length > 0 || (!uses && !isProse(file))) return undefined;
  // In any file, JSON has doubled braces for only one reason.
  const hasEscapedJson = /\{\{\s*"/.test(template.text);
  return SIGNS.find(
    ({ marks, languages, field }) =>
      (languages.includes(extensionOf(file)) || (marks === "braces" && hasEscapedJson)) &&
      fieldsIn(marks, template).some((written) => field.test(written)) &&
      isValid(marks),
  )?.marks;
}

export function loneMarkIn(marks: Marks, template: Template): string | undefined {
  return tokensIn(marks, template).find((token) => token[2])?.[2];
}

/** Doubles each mark of a new text that is neither doubled already nor in one of the seed's fields. */
export function withMarksDoubled(marks: Marks, seed: Template, text: string): string {
  const kept = [...seed.interpolations, ...fieldsIn(marks, seed)];
  /** For each open brace, whether it came doubled. That tells an escape from the end of nested JSON. */
  const open: boolean[] = [];
  let result = "";
  for (let at = 0; at < text.length;) {
    const character = text.charAt(at);
    const isMark =
      marks === "braces" ? "{}".includes(character) : character === (marks === "percent" ? "%" : "$");
    const isDoubled = isMark && text[at + 1] === character && (character !== "}" || open.at(-1) !== false);
    const field = isDoubled ? undefined : kept.find((written) => text.startsWith(written, at));
    if (field === undefined && character === "{") open.push(isDoubled);
    if (field === undefined && character === "}") open.pop();
    result += field ?? (isMark ? character + character : character);
    at += field?.length ?? (isDoubled ? 2 : 1);
  }
  return result;
}

/** As the text is once the program has filled it, but with its fields still in it. */
export function withMarksSingle(marks: Marks, text: string): string {
  return text.replace(
    TOKENS[marks],
    (token, field?: string, lone?: string) => field ?? lone ?? token.charAt(0),
  );
}

function fieldsIn(marks: Marks, template: Template): string[] {
  return tokensIn(marks, template).flatMap((token) => token[1] ?? []);
}

function tokensIn(marks: Marks, { text, interpolations }: Template): RegExpExecArray[] {
  const outside = interpolations.reduce((rest, written) => rest.replaceAll(written, " "), text);
  return [...outside.matchAll(TOKENS[marks])];
}
