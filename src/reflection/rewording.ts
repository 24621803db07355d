import type { Proposal } from "../engine/ports";
import { names } from "../text/names";
import { paragraphs } from "../text/quote";
import { withAdditions } from "./replyEdits";
import type { MixUp } from "./results";

// Labelled examples for a classifier. The model only rewords inputs, and we add their labels.

const NUMBERED = /^[ \t*]*(\d+)[.)]\**[ \t]+(\S.*)/gm;
const ARROW = /\s*(?:->|→)\s*/;

/** It holds nothing else: shown the prompt or the labels, a small model classifies or copies the inputs instead. */
export function rewordingText(mixUps: readonly MixUp[]): string {
  return paragraphs(
    [
      "Reword each of these inputs, so that it means the same in other words:",
      ...mixUps.map(({ input }, at) => `${at + 1}. ${input.replace(/\s+/g, " ")}`),
    ].join("\n"),
    "Reply with the reworded inputs as a numbered list, and write nothing else.",
  );
}

/** The parent with an example for each numbered line, which takes the label of its number. */
export function withRewordings(
  parent: string,
  reply: string,
  labels: readonly string[],
  allLabels: readonly string[],
): Proposal {
  // A model that repeats the list before it answers has the last word.
  const lines = new Map(
    Array.from(
      reply.replace(/(->|→)\s*\n(?!\s*\d+[.)])/g, "$1").matchAll(NUMBERED),
      ([, number, line = ""]) => [Number(number), line],
    ),
  );
  const isLabel = (words: string): boolean =>
    allLabels.some((label) => names(words, label) && names(label, words));
  const examples = labels.flatMap((label, at) => {
    const sides = lines.get(at + 1)?.split(ARROW) ?? [];
    const input = sides.findLast((side) => side !== "" && !isLabel(side) && !names(side, label));
    return input ? `Example: ${input.trim().replace(/^["“](.*)["”]$/, "$1")} -> ${label}` : [];
  });
  if (examples.length === 0) return { refusal: "The reply held no reworded input." };
  const text = withAdditions(
    parent.trimEnd(),
    [...new Set(examples)].filter((line) => !parent.includes(line)),
  );
  return { text, reason: `It missed ${[...new Set(labels)].join(" and ")} on inputs like these.` };
}
