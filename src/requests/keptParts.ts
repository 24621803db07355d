import { timesIn } from "../text/lines";
import { isProse } from "../targets/fileKinds";
import { loneMarkIn } from "../targets/marks";
import type { Place } from "../targets/place";
import type { Target } from "../targets/target";

/** Ways in which programs fill a text. One counts only if the seed uses it, since each is also ordinary text. */
const NAMED = [
  /\$\{[^{}\n]+\}/g,
  /(?<![${])\{[\p{L}_][\p{L}\p{N}_.]*(?:![rsa])?(?::[^{}\s"']*)?\}(?!\})/gu,
  // `{{"key": 1}}` is JSON in a format string.
  /\{\{(?!\s*"\w+":)[^{}\n]+\}\}|\{%[^\n]*?%\}/g,
  /%\(\w+\)[sdrf]|%<\w+>[sdf]/g,
  /\{\d+\}/g,
  /#tool:[\w/-]+|\$ARGUMENTS\b/g,
];
/** Filled by their order. */
const POSITIONAL = /%%|%(?:[sdvqfr]|[+#]v|\.\d+f)|\{(?::[^{}\s"']+)?\}/g;
/** In a `.prompty` file, such a line starts a message. */
export const ROLE_LINE = /^[ \t#]*(system|user|assistant|developer|function)[ \t]*(?:\[.*\])?:[ \t]*$/gim;

/** What a text must keep for the program around it to go on working, and what the user has frozen. */
export class KeptParts {
  private readonly named: RegExp[];
  private readonly ordered: RegExp | undefined;

  constructor(
    private readonly target: Target,
    private readonly seed: Pick<Place, "text" | "interpolations" | "isEncoded" | "marks">,
  ) {
    // In a whole file of code or a schema, braces are the text's own business.
    const isTemplate = (seed.isEncoded || isProse(target.file)) && !target.outputSchema && !target.ranges;
    const isUsed = (pattern: RegExp): boolean => isTemplate && seed.text.search(pattern) >= 0;
    this.named = NAMED.filter(isUsed);
    const isPrompty = /\.prompty$/i.test(target.file) && !seed.isEncoded;
    this.ordered = isPrompty ? ROLE_LINE : seed.isEncoded && isUsed(POSITIONAL) ? POSITIONAL : undefined;
  }

  /** As the seed writes them. */
  get placeholders(): string[] {
    return [...new Set([...this.namedIn(this.seed.text), ...this.orderedIn(this.seed.text)])];
  }

  /** The least text that its program can still fill. */
  get skeleton(): string {
    return [...new Set(this.namedIn(this.seed.text)), ...this.orderedIn(this.seed.text)].join("\n\n");
  }

  get lostFrozenLines(): string | undefined {
    return this.target.frozen?.find((lines) => timesAsLines(this.seed.text, lines) === 0);
  }

  /** A placeholder that `before` has, and `after` has not. */
  lostBetween(before: string, after: string): string | undefined {
    const present = new Set(this.namedIn(after).map(unspaced));
    return this.namedIn(before).find((written) => !present.has(unspaced(written)));
  }

  faultOf(text: string): string | undefined {
    const seed = this.seed.text;
    const frozen = this.target.frozen?.find((lines) => timesAsLines(text, lines) < timesAsLines(seed, lines));
    if (frozen !== undefined) return `The proposal changed lines that are frozen: ${frozen}`;
    const lost = this.lostBetween(seed, text);
    return lost ? `The proposal lost the placeholder ${lost}.` : this.faultInFilling(text, "The proposal");
  }

  /** Why the program that fills the seed would fail on this text. @param it what to call the text */
  faultInFilling(text: string, it: string): string | undefined {
    const seed = this.seed.text;
    const invented = this.lostBetween(text, seed);
    if (invented) return `${it} invented the placeholder ${invented}.`;
    const lone = this.seed.marks && loneMarkIn(this.seed.marks, { ...this.seed, text });
    if (lone) return `${it} has a lone ${lone}, which a format string must write as ${lone}${lone}.`;
    const order = this.orderedIn(seed).join(" ");
    if (this.orderedIn(text).join(" ") === order) return undefined;
    return this.ordered === ROLE_LINE
      ? `${it} must start exactly these messages, in this order: ${order || "none"}`
      : `${it} must have exactly these placeholders, in this order: ${order}`;
  }

  private namedIn(text: string): string[] {
    const interpolations = this.seed.interpolations.filter((written) => text.includes(written));
    return [...interpolations, ...this.named.flatMap((pattern) => text.match(pattern) ?? [])];
  }

  private orderedIn(text: string): string[] {
    const found = this.ordered ? (text.match(this.ordered) ?? []) : [];
    return found.map((written) => written.trim()).filter((written) => written !== "%%");
  }
}

function unspaced(written: string): string {
  return written.startsWith("{{") ? written.replaceAll(" ", "") : written;
}

export function timesAsLines(text: string, lines: string): number {
  // Doubled, so that the line break between two repeats counts for both.
  const framed = (text: string): string => `\n${text.replaceAll("\n", "\n\n")}\n`;
  return timesIn(framed(text), framed(lines));
}
