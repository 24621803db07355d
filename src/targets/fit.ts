import { withMarksDoubled, type Template } from "./marks";
import type { Marks } from "./outline";

/**
 * A model's text as its place needs it: with the marks of a template doubled, and lines indented as their neighbours.
 * Both change the string's value, so they are done before the text is scored, and never when it is written.
 */
export function fitted(seed: Template & { marks?: Marks; margin?: string }, text: string): string {
  const escaped = seed.marks ? withMarksDoubled(seed.marks, seed, text) : text;
  return seed.margin ? withMargin(escaped, seed.text, seed.margin) : escaped;
}

/** The indentation that all of a text's lines share, but for one that starts at the opening quote. */
export function marginOf(text: string): string | undefined {
  const [first = "", ...rest] = text.split("\n");
  const margin = commonIndentOf(rest);
  // What follows a colon is indented on purpose, as a list is.
  return margin === "" || (/:\s*$/.test(first) && !/\n[ \t]+$/.test(text)) ? undefined : margin;
}

/** Blank lines have no say. */
export function commonIndentOf(lines: readonly string[]): string {
  const indents = lines.flatMap((line) => /^[ \t]*(?=[^ \t])/.exec(line) ?? []);
  let indent = indents[0] ?? "";
  while (indents.some((other) => !other.startsWith(indent))) indent = indent.slice(0, -1);
  return indent;
}

function withMargin(text: string, seed: string, margin: string): string {
  const lines = text.split("\n");
  const hasPlace = (line: string, at: number): boolean =>
    /\S/.test(line) && (at > 0 || seed.startsWith(margin));
  const placed = lines.filter(hasPlace);
  // Where most lines lack the margin, the model left it out, and a deeper line after them is nested in them.
  const isOutdented = placed.filter((line) => !line.startsWith(margin)).length > placed.length / 2;
  const old = new Set(seed.split("\n"));
  let isMoved = false;
  return lines
    .map((line, at) => {
      if (!hasPlace(line, at)) return line;
      isMoved = !line.startsWith(margin) || (isOutdented && isMoved && !old.has(line));
      return isMoved ? margin + line : line;
    })
    .join("\n");
}
