import { hashOf } from "../hash";
import type { Trace } from "../ledger/calls";
import type { Proposal } from "../record/events";
import type { Row } from "../record/row";
import { names } from "../text/names";
import { paragraphs } from "../text/quote";
import { answerIn, exampleOf, statementsOf } from "../text/statements";
import { withAdditions } from "./replyEdits";
import { labelledInputOf, type LabelledInput, type Labelling } from "./results";

// Labelled examples for a classifier. The model only rewords inputs, and we add their labels.

const NUMBERED = /^[ \t*]*(\d+)[.)]\**[ \t]+(\S.*)/gm;
/** What a model puts between an input that it repeats and its own words. */
const SEPARATOR = /\s*(?:->|→)\s*|(?<=[.?!]) [-–—] /;
/** With more labels or longer inputs, an example of each would swell the prompt. */
const MOST_LABELS = 12;
const LONGEST_INPUT = 400;

/**
 * A row for each label that neither the parent's examples nor the failures show.
 * Examples of only some labels draw a model to those, which mends their rows and breaks the others'.
 */
export function balancingRows(
  task: Labelling,
  parent: string,
  traces: readonly Trace[],
): (LabelledInput & { row: Row })[] {
  if (new Set(task.labels?.values()).size > MOST_LABELS) return [];
  const failed = traces.map(({ row }) => row.id);
  const shown = new Set([...statementsOf(parent).map(answerIn), ...failed.map((id) => task.labels?.get(id))]);
  // Other failures draw other rows, and the same ones draw the same after a resume.
  const drawn = (task.rows ?? [])
    .filter(({ id }) => !shown.has(task.labels?.get(id)))
    .map((row) => ({ row, lot: hashOf([row.id, ...failed].join()) }))
    .sort((one, other) => one.lot.localeCompare(other.lot, "en"));
  return drawn.flatMap(({ row }) => {
    const labelled = labelledInputOf(task, row);
    if (!labelled || shown.has(labelled.label) || labelled.input.length > LONGEST_INPUT) return [];
    shown.add(labelled.label);
    return { ...labelled, row };
  });
}

/** It holds nothing else: shown the prompt or the labels, a small model classifies or copies the inputs instead. */
export function rewordingText(inputs: readonly LabelledInput[]): string {
  return paragraphs(
    [
      "Reword each of these inputs, so that it means the same in other words:",
      ...inputs.map(({ input }, at) => `${at + 1}. ${input.replace(/\s+/g, " ")}`),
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
  alsoShown: readonly Row[],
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
    const sides = lines.get(at + 1)?.split(SEPARATOR) ?? [];
    const input = sides.findLast((side) => side !== "" && !isLabel(side) && !names(side, label));
    return input ? exampleOf(input.trim().replace(/^["“](.*)["”]$/, "$1"), label) : [];
  });
  if (examples.length === 0) return { refusal: "The reply held no reworded input." };
  const text = withAdditions(
    parent.trimEnd(),
    [...new Set(examples)].filter((line) => !parent.includes(line)),
  );
  const missed = [...new Set(labels.slice(0, labels.length - alsoShown.length))].join(", ");
  if (alsoShown.length === 0) return { text, reason: `It missed ${missed} on inputs like these.` };
  const reason = `It missed ${missed}. The other labels get examples too, so that none is favoured.`;
  return { text, reason, alsoShown: alsoShown.map(({ id }) => id) };
}
