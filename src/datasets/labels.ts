import type { Row } from "../record/row";
import { parsedJson } from "../text/json";
import { cellOf } from "./columns";

const LONGEST_LABEL = 80;
/** With two labels, that is a split of more than 70 to 30. */
const LOPSIDED = 0.2;

/** Each row's right answer by the row's id, if the answers are labels: short, and few beside the rows. */
export function labelsOf(rows: readonly Row[], column: string): Map<string, string> {
  const labels = new Map(
    rows.flatMap((row) => {
      const answer = cellOf(row, column)?.trim();
      return answer ? [[row.id, answer] as const] : [];
    }),
  );
  const distinct = [...new Set(labels.values())];
  const areShort = distinct.every((label) => label.length <= LONGEST_LABEL && !label.includes("\n"));
  return areShort && distinct.length <= labels.size / 2 ? labels : new Map<string, string>();
}

/** A label as it is told from others: without its case, the space around it, or the layout of its JSON. */
export function labelKeyOf(text: string): string {
  const json = parsedJson(text);
  return (typeof json === "object" && json !== null ? JSON.stringify(json) : text.trim()).toLowerCase();
}

/** The label that an output is, or else the only one that it names. @param labels their keys */
export function labelGivenBy(output: string, labels: readonly string[]): string | undefined {
  let rest = labelKeyOf(output);
  if (labels.includes(rest)) return rest;
  // The longest go first and are struck out, so that "not spam" doesn't name "spam" too.
  const named = labels
    .toSorted((one, other) => other.length - one.length)
    .filter((label) => {
      const before = rest;
      const literal = label.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      rest = rest.replace(new RegExp(`(?<![\\p{L}\\p{N}_])${literal}(?![\\p{L}\\p{N}_])`, "gu"), " ");
      return rest !== before;
    });
  return named.length === 1 ? named[0] : undefined;
}

/** The commonest label and its share of the rows, if always giving it would score far more than a blind guess. */
export function lopsidedLabelOf(
  rows: readonly Row[],
  column: string,
): { label: string; share: number } | undefined {
  const labels = [...labelsOf(rows, column).values()];
  const counts = new Map<string, { label: string; count: number }>();
  for (const label of labels) {
    const key = labelKeyOf(label);
    counts.set(key, { label, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  const [commonest] = [...counts.values()].sort((one, other) => other.count - one.count);
  if (!commonest || labels.length < rows.length) return undefined;
  const share = commonest.count / labels.length;
  return share - 1 / counts.size > LOPSIDED ? { label: commonest.label, share } : undefined;
}
