import type { Trace } from "../ledger/calls";
import { fieldsOf, type Row } from "../record/row";
import { clip } from "../text/clip";
import { names } from "../text/names";
import { paragraphs, quoted } from "../text/quote";

// How a request shows a parent's results.

/** What is known of a task that sorts inputs into a few labels. */
export interface Labelling {
  /** The right label by row id. */
  labels?: ReadonlyMap<string, string>;
  /** The rows that a request may show. */
  rows?: readonly Row[];
  /** Nothing but the label is scored. */
  scoresOnlyLabels?: boolean;
}

export interface LabelledInput {
  input: string;
  label: string;
}

export interface MixUp extends LabelledInput {
  output: string;
}

/** Undefined unless the row is a single input and its label. */
export function labelledInputOf({ labels }: Labelling, row: Row): LabelledInput | undefined {
  const label = labels?.get(row.id);
  const [input, more] = fieldsOf(row).filter(([, text]) => text.trim() !== label);
  return label === undefined || !input || more ? undefined : { label, input: input[1].trim() };
}

export function missedLabels({ labels }: Labelling, traces: readonly Trace[]): string[] {
  return traces.flatMap(({ row, outcome }) => {
    const label = labels?.get(row.id);
    return label === undefined || label === outcome.output?.trim() ? [] : label;
  });
}

/** Undefined unless each result is a wrong label for a single input, and nothing more. */
export function mixUpsIn(
  task: Labelling,
  traces: readonly Trace[],
  fieldLength: number,
): MixUp[] | undefined {
  const mixUps = traces.flatMap(({ row, outcome: { status, output = "" } }) => {
    const missed = labelledInputOf(task, row);
    if (!missed || status === "failed" || names(output, missed.label)) return [];
    return { ...missed, input: clip(missed.input, fieldLength), output: clip(output.trim(), fieldLength) };
  });
  return task.scoresOnlyLabels && mixUps.length === traces.length ? mixUps : undefined;
}

/** They take a line each. Shown a series of tagged blocks, a small model goes on writing more of them. */
export function mixUpList(mixUps: readonly MixUp[]): string {
  const lines = mixUps.map(
    ({ input, label, output }, at) =>
      `${at + 1}. ${JSON.stringify(input)} is ${label}, but it answered ${JSON.stringify(output)}.`,
  );
  return ["These are its wrong results:", ...lines].join("\n");
}

export function resultList(traces: readonly Trace[], fieldLength: number): string {
  return paragraphs(
    "These are its results. A higher score is better.",
    ...traces.map((trace) => quoted("result", traceText(trace, fieldLength))),
  );
}

function traceText({ row, outcome }: Trace, fieldLength: number): string {
  const fields: [string, string][] = fieldsOf(row);
  if (outcome.output !== undefined) fields.push(["output", outcome.output]);
  if (outcome.status === "failed") fields.push(["the evaluation failed", outcome.error]);
  else
    for (const [name, score] of Object.entries({ ...outcome.objectives, score: outcome.score }))
      fields.push([name, String(score)]);
  fields.push(...Object.entries(outcome.diagnostics));
  // Each field gets its share first, so that one huge log can't push out the others.
  return clip(
    fields.map(([name, text]) => `${name}: ${clip(text, fieldLength)}`).join("\n"),
    4 * fieldLength,
  );
}
