import { cellOf, columnNames } from "../../datasets/columns";
import { labelGivenBy, labelKeyOf, labelsOf } from "../../datasets/labels";
import type { Evaluator } from "../../ledger/calls";
import { problemInFile, problemInSetting } from "../../problem";
import type { Metric, Tally } from "../../record/events";
import type { Row } from "../../record/row";
import type { Task } from "../settings/readSettings";
import { columnsOf } from "./rowFiles";

/** Whether a task is scored by anything but the plain mean of its rows. */
export function hasMetric(task: Task): boolean {
  return isByLabel(task) || task.columns?.weight !== undefined;
}

/**
 * The same evaluator, whose outcomes also hold what the task's metric needs. Throws if the rows don't suit that.
 * @param hasOutput each outcome holds the answer that was scored
 */
export function withMetric(
  inner: Evaluator,
  task: Task,
  rows: readonly Row[],
  hasOutput: boolean,
): Evaluator {
  if (!hasMetric(task)) return inner;
  const name = task.metric ?? "mean";
  if (name === "macro-f1" && (!hasOutput || inner.range?.join() !== "0,1"))
    throw problemInSetting(
      pathIn(task, "metric"),
      "macro-f1 needs to see which label each output gives, and a score from 0 to 1. Score the output with checks, or use balanced-accuracy.",
    );
  const labels = isByLabel(task) ? requireLabels(task, rows) : undefined;
  const column = task.columns?.weight;
  const metric: Metric = {
    name,
    ...(column !== undefined && { heaviest: heaviestOf(task, rows, column) }),
    ...(labels && { labels: labels.length }),
  };
  return {
    ...inner,
    metric,
    evaluate: async (components, row, context) => {
      const outcome = await inner.evaluate(components, row, context);
      const label = labels && labelOf(task, row);
      const given = labels && name === "macro-f1" ? labelGivenBy(outcome.output ?? "", labels) : undefined;
      const tally: Tally = {
        ...(column !== undefined && { weight: weightOf(row, column) }),
        ...(label !== undefined && { label }),
        ...(given !== undefined && given !== label && { given }),
      };
      return { ...outcome, tally };
    },
  };
}

/** The same rows, so ordered that any first few have each of the metric's labels, or else weights, in proportion. */
export function inProportion<T extends Row>(rows: readonly T[], task: Task): readonly T[] {
  if (!hasMetric(task)) return rows;
  const counts = new Map<string, number>();
  const ranked = rows.map((row) => {
    const label = isByLabel(task) ? labelOf(task, row) : String(weightOf(row, task.columns?.weight ?? ""));
    const rank = counts.get(label) ?? 0;
    counts.set(label, rank + 1);
    return { row, label, rank };
  });
  const placeOf = ({ label, rank }: { label: string; rank: number }): number =>
    rank / (counts.get(label) ?? 1);
  return ranked.sort((one, other) => placeOf(one) - placeOf(other)).map(({ row }) => row);
}

function isByLabel({ metric = "mean" }: Task): boolean {
  return metric !== "mean";
}

function labelOf(task: Task, row: Row): string {
  return labelKeyOf(cellOf(row, columnsOf(task).expected) ?? "");
}

function requireLabels(task: Task, rows: readonly Row[]): string[] {
  const [{ expected }, metric] = [columnsOf(task), task.metric ?? ""];
  const labels = [...new Set([...labelsOf(rows, expected).values()].map(labelKeyOf))];
  if (labels.length < 2)
    throw problemInSetting(
      pathIn(task, "metric"),
      `${metric} is for a task that sorts rows into a few labels, and the column "${expected}" does not hold two or more short answers that repeat.`,
    );
  const blank = rows.find((row) => labelOf(task, row) === "");
  if (blank)
    throw problemInFile(
      blank.file ?? "",
      blank.line,
      `${metric} needs a label in "${expected}" on every row.`,
    );
  return labels;
}

function heaviestOf(task: Task, rows: readonly Row[], column: string): number {
  if (!rows.some((row) => cellOf(row, column)?.trim()))
    throw problemInSetting(
      pathIn(task, "columns", "weight"),
      `no row has a value in "${column}". The columns are ${columnNames(rows).join(", ") || "none"}.`,
    );
  return rows.reduce((most, row) => Math.max(most, weightOf(row, column)), 0);
}

function weightOf(row: Row, column: string): number {
  const cell = cellOf(row, column)?.trim() ?? "";
  const weight = cell === "" ? 1 : Number(cell);
  if (weight > 0 && Number.isFinite(weight)) return weight;
  throw problemInFile(
    row.file ?? "",
    row.line,
    `"${column}" must be a number above 0 or empty, and is "${cell}".`,
  );
}

function pathIn({ name = "" }: Task, ...keys: string[]): string[] {
  return ["gepa.tasks", name, ...keys];
}
