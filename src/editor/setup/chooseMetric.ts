import { lopsidedLabelOf } from "../../datasets/labels";
import type { Row } from "../../record/row";
import type { TaskSettings } from "../../tasks/settings/schema";
import { lensText } from "../views/lens";
import { choose } from "./questions";

/** Asks only where the labels are lopsided, since the mean then rewards a prompt that ignores the rare ones. */
export async function chooseMetric(rows: readonly Row[], column: string): Promise<TaskSettings["metric"]> {
  const lopsided = lopsidedLabelOf(rows, column);
  if (!lopsided) return undefined;
  const share = `${Math.round(100 * lopsided.share)}%`;
  return choose<TaskSettings["metric"]>(
    "Should rare labels count as much as common ones?",
    [
      {
        label: "Yes, by macro-F1",
        description: "suggested",
        detail: "Each label counts the same. Missing one costs, and so does giving it wrongly.",
        value: "macro-f1",
      },
      {
        label: "Yes, by balanced accuracy",
        detail: "The share of each label's rows that are right, averaged over the labels.",
        value: "balanced-accuracy",
      },
      {
        label: "No, count every row the same",
        detail: "The share of all rows that are right.",
        value: undefined,
      },
    ],
    lensText(`Always answering "${lopsided.label}" would get ${share} of your rows right`),
  );
}
