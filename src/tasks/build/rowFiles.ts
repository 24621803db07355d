import { cellOf, DEFAULT_COLUMNS, type Reading } from "../../datasets/columns";
import { loadRows } from "../../datasets/loadRows";
import { problemInFile } from "../../problem";
import type { Row } from "../../record/row";
import type { Task } from "../settings/readSettings";

export interface RowFile {
  role: (typeof ROLES)[number];
  file: string;
  rows: Row[];
  /** Itself, and every file that it links to. */
  files: string[];
  warnings: string[];
}

const ROLES = ["dataset", "valset", "testset"] as const;

export async function readRowFiles(task: Task, folder: string): Promise<RowFile[]> {
  const read: RowFile[] = [];
  for (const role of ROLES) {
    const file = task[role];
    if (file !== undefined) read.push({ role, file, ...(await loadRows(folder, file, columnsOf(task))) });
  }
  return read;
}

export function isMustPass(task: Task, row: Row): boolean {
  const column = mustPassColumnOf(task);
  const cell = cellOf(row, column)?.trim() ?? "";
  if (/^(true|yes|y|x|1)$/i.test(cell)) return true;
  if (/^(false|no|n|0|)$/i.test(cell)) return false;
  throw problemInFile(
    row.file ?? "",
    row.line,
    `"${column}" must be true, false or empty, and is "${cell}".`,
  );
}

export function mustPassColumnOf(task: Task): string {
  return task.columns?.mustPass ?? "mustPass";
}

/** Undefined where the task reads its rows in the usual way. */
export function ownColumnsOf(task: Task): Reading | undefined {
  return (task.columns ?? task.sheet ?? task.skipUnlabelled) ? columnsOf(task) : undefined;
}

export function columnsOf(task: Task): Reading {
  return {
    input: task.columns?.input ?? DEFAULT_COLUMNS.input,
    expected: task.columns?.expected ?? DEFAULT_COLUMNS.expected,
    ...(task.sheet !== undefined && { sheet: task.sheet }),
    ...(task.skipUnlabelled && { skipUnlabelled: true }),
  };
}
