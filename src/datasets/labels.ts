import type { Row } from "../record/row";
import { cellOf } from "./columns";

const LONGEST_LABEL = 80;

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
