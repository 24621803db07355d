import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import type { Reading } from "../../datasets/columns";
import { loadRows } from "../../datasets/loadRows";
import { isInside } from "../../paths";
import type { Conditions } from "../../record/conditions";
import type { SavedRun } from "../../runs/journal";
import { hashOfFile, rowConditionsOf, settingsConditionsOf } from "../build/conditions";
import { columnsOf } from "../build/rowFiles";
import type { Task } from "../settings/readSettings";

const datasetsSchema = z
  .object({ dataset: z.string(), valset: z.string().optional(), testset: z.string().optional() })
  .transform((files) => Object.values(files).filter((file) => typeof file === "string"));

/** The Runs view asks every few seconds, so rows are read again only when one of their files has changed. */
const lastRead = new Map<string, { files: string[]; stamp: string; conditions: Conditions }>();

/**
 * What is no longer as it was when a run was scored, beside its prompt and its model. It starts and spends nothing.
 * @param task the one of its name in today's settings
 */
export async function changedInputOf(
  { journal: { header }, state }: SavedRun,
  task: Task | undefined,
  folder: string,
): Promise<string | undefined> {
  const { conditions } = header;
  const filesOf = (kind: string, all: Conditions): string[] =>
    Object.keys(all).flatMap((key) => (key.startsWith(`${kind}:`) ? key.slice(kind.length + 1) : []));
  // A staged result may come from anyone, so it has no file outside the workspace read.
  const isOurs = (file: string): boolean => isInside(folder, resolve(folder, file));

  const scored = filesOf("rows", conditions);
  const datasets = task
    ? (datasetsSchema.safeParse(task).data ?? [])
    : (datasetsSchema.safeParse(header.definition).data ?? scored).filter(isOurs);
  const today: Conditions = {};
  for (const file of datasets)
    Object.assign(today, await rowConditionsIn(folder, file, task ? columnsOf(task) : state.setup?.columns));
  if (task && filesOf("rows", today).sort().join() !== scored.sort().join()) return "the task has other rows";
  const relabelled = filesOf("rows", today).find(
    (file) => today[`rows:${file}`] !== conditions[`rows:${file}`],
  );
  if (relabelled) return `the rows of ${relabelled} have changed`;

  const settings = task && settingsConditionsOf(task);
  if (settings && settings.evaluator !== conditions.evaluator) return "the task has another evaluator";
  if (settings && settings.request !== conditions.request) return "the task sends another request";
  for (const file of filesOf("file", conditions).filter(isOurs))
    if ((await hashOfFile(resolve(folder, file))) !== conditions[`file:${file}`])
      return `${file} has changed`;
  return undefined;
}

async function rowConditionsIn(folder: string, file: string, columns?: Reading): Promise<Conditions> {
  const stampOf = (files: readonly string[]): string =>
    files.map((one) => statSync(resolve(folder, one), { throwIfNoEntry: false })?.ctimeMs).join();
  const key = JSON.stringify([folder, file, columns]);
  const known = lastRead.get(key);
  if (known && known.stamp === stampOf(known.files)) return known.conditions;
  const { rows, files } = await loadRows(folder, file, columns);
  const conditions = rowConditionsOf(rows);
  lastRead.set(key, { files, stamp: stampOf(files), conditions });
  return conditions;
}
