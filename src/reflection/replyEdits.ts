import type { Proposal } from "../engine/ports";
import { clip } from "../text/clip";
import { names } from "../text/names";
import { placeholdersIn } from "../text/placeholders";

// Models number these labels, set them in bold, and run them on after the reason.
const RULE = /\bnew rule(?: \d+)?\**:\**\s*(\S.*)/gi;
const EXAMPLE = /\bnew input\**:\**\s*(\S.*?)\s*[-*\d. ]*right answer\**:\**\s*(\S.*)/gi;
const REPLACEMENT = /<old>([^]*?)<\/old>\s*<new>([^]*?)<\/new>/gi;
const UNFILLED =
  /^(?:Example: |If the input is about )?(?:\.{3}|…)|-> (?:\.{3}|…)$| (?:\.{3}|…), (?:then )?answer/;
const NUMBERED = /^[ \t*]*(\d+)[.)]\**[ \t]+(\S.*)/gm;
/** A placeholder this near the end is where the input goes, and nothing should come between it and the answer. */
const CLOSING_LINES = 3;

/** The parent with the edits of a reply made. Undefined if the reply holds none. */
export function withReplyEdits(
  parent: string,
  reply: string,
  strays: (addition: string) => boolean,
): Proposal | undefined {
  const replacements = [...reply.matchAll(REPLACEMENT)].map(([, old = "", next = ""]) => ({
    old: old.trim(),
    next: next.trim(),
  }));
  const rest = reply.replace(REPLACEMENT, "");
  const additions = [
    ...[...rest.matchAll(RULE)].map(([, rule = ""]) => rule.trim()),
    ...[...rest.matchAll(EXAMPLE)].map(
      ([, input = "", answer = ""]) => `Example: ${input} -> ${answer.trim()}`,
    ),
  ];
  if (replacements.length + additions.length === 0) return undefined;

  let text = parent.trimEnd();
  const misquoted: string[] = [];
  for (const { old, next } of replacements) {
    const [before = "", after, further] = text.split(old);
    if (old === "") additions.push(next);
    else if (after === undefined || further !== undefined) misquoted.push(old);
    else
      text =
        next === "" && /(^|\n)$/.test(before) ? before + after.replace(/^\n/, "") : before + next + after;
  }
  text = withAdditions(
    text.trimEnd(),
    [...new Set(additions)].filter((line) => !text.includes(line) && !UNFILLED.test(line) && !strays(line)),
  );
  const [first] = misquoted;
  return first !== undefined && text === parent.trimEnd()
    ? { refusal: `The words to be replaced are not in the text exactly once: ${clip(first, 200)}` }
    : { text };
}

/** The parent with an example for each numbered line, which takes the label of its number. */
export function withRewordings(
  parent: string,
  reply: string,
  labels: readonly string[],
): Proposal | undefined {
  // A model that repeats the list before it answers has the last word.
  const lines = new Map(
    Array.from(
      reply.replace(/(->|→)\s*\n(?!\s*\d+[.)])/g, "$1").matchAll(NUMBERED),
      ([, number, line = ""]) => [Number(number), line],
    ),
  );
  const examples = labels.flatMap((label, at) => {
    const sides = lines.get(at + 1)?.split(/\s*(?:->|→)\s*/) ?? [];
    const input =
      sides.findLast((side) => /\s/.test(side) && !names(side, label)) ?? (sides.length === 1 && sides[0]);
    return input && !names(input, label)
      ? `Example: ${input.trim().replace(/^["“](.*)["”]$/, "$1")} -> ${label}`
      : [];
  });
  if (examples.length === 0) return undefined;
  const text = withAdditions(
    parent.trimEnd(),
    [...new Set(examples)].filter((line) => !parent.includes(line)),
  );
  return { text, reason: `It missed ${[...new Set(labels)].join(" and ")} on inputs like these.` };
}

function withAdditions(text: string, additions: readonly string[]): string {
  const lines = text.split("\n");
  const input = lines.findIndex(
    (line, at) => at > 0 && at >= lines.length - CLOSING_LINES && placeholdersIn(line, () => true).length > 0,
  );
  if (input < 0) return [...lines, ...additions].join("\n");
  // Above the paragraph that holds the input, where that is short, and else above the lines that introduce it.
  const gap = lines.findLastIndex(
    (line, at) => at < input && at >= input - CLOSING_LINES && line.trim() === "",
  );
  const opens = input > 1 && /(:|^<\w+>|^"""|^```)\s*$/.test(lines[input - 1] ?? "");
  return lines.toSpliced(gap > 0 ? gap : input - Number(opens), 0, ...additions).join("\n");
}
