import type { Proposal } from "../record/events";
import { clip } from "../text/clip";
import { placeholdersIn } from "../text/placeholders";
import { answerIn, exampleOf, statementsOf } from "../text/statements";

// Models number these labels, set them in bold, and run them on after the reason.
const RULE = /\bnew rule(?: \d+)?\**:\**\s*(\S.*)/gi;
const EXAMPLE =
  /\bnew input\**:\**\s*(\S.*?)(?:\s*[-*\d. ]*right answer|\s*\n[-* ]*(?:answer|output|result))\**:\**\s*(\S.*)/gi;
const REPLACEMENT = /<old>([^]*?)<\/old>\s*<new>([^]*?)<\/new>/gi;
const UNFILLED =
  /^(?:\nInput: |If the input is about )?(?:\.{3}|…)|\nAnswer: (?:\.{3}|…)$| (?:\.{3}|…), (?:then )?answer/;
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
    ...[...rest.matchAll(EXAMPLE)].map(([, input = "", answer = ""]) => exampleOf(input, answer.trim())),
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

/** A rule goes above the closing examples, where it can't be read as a part of the last answer. */
export function withAdditions(text: string, additions: readonly string[]): string {
  const lines = statementsOf(text);
  const isExample = (line: string): boolean => answerIn(line) !== undefined;
  const end = endOfInstructions(lines);
  const last = lines.slice(0, end).findLastIndex((line) => !isExample(line));
  const headsExamples = last > 0 && last + 1 < end && /:\s*$|^#/.test(lines[last] ?? "");
  return lines
    .toSpliced(end, 0, ...additions.filter(isExample))
    .toSpliced(headsExamples ? last : last + 1, 0, ...additions.filter((line) => !isExample(line)))
    .join("\n");
}

function endOfInstructions(lines: readonly string[]): number {
  const input = lines.findIndex(
    (line, at) => at > 0 && at >= lines.length - CLOSING_LINES && placeholdersIn(line, () => true).length > 0,
  );
  if (input < 0) return lines.length;
  // Above the paragraph that holds the input, where that is short, and else above the lines that introduce it.
  const gap = lines.findLastIndex(
    (line, at) => at < input && at >= input - CLOSING_LINES && line.trim() === "",
  );
  const opens = input > 1 && /(:|^<\w+>|^"""|^```)\s*$/.test(lines[input - 1] ?? "");
  return gap > 0 ? gap : input - Number(opens);
}
