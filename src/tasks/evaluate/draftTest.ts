import { existsSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { cellOf, DEFAULT_COLUMNS } from "../../datasets/columns";
import { loadRows } from "../../datasets/loadRows";
import { hashOf } from "../../hash";
import { textOfPrompt } from "../../requests/promptTemplate";
import { Problem } from "../../problem";
import type { Conditions } from "../../record/conditions";
import type { TimedEvent } from "../../record/events";
import { MODEL_WRITTEN } from "../../record/row";
import { draftInputs, draftRubric, type Subject } from "../../reflection/drafting";
import { replaceFile } from "../../replaceFile";
import { unfinishedWork } from "../../runs/unfinishedWork";
import { decodeText } from "../../text/decode";
import { unusedName } from "../../text/unusedName";
import type { Seed } from "../build/seed";
import { buildModel } from "../build/taskModels";
import { taskRequestOf } from "../build/taskRequest";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { onLedger, paidWork } from "./paidWork";

export interface DraftedTest {
  dataset: string;
  rubricFile: string;
  rows: number;
  /** Why there are fewer rows than were asked for, if drafting the rest could mend that. */
  cutShort?: Problem;
}

/** Enough to seal a dozen. */
export const DRAFTED_ROWS = 40;

export interface DraftOptions {
  /** The files' path without their endings. */
  stem: string;
  count: number;
  signal: AbortSignal;
  onProgress: (message: string) => void;
}

/** Has the reflection model draft rows and a rubric, and saves them in new files as they come. A drafting of this prompt that was cut short goes on in its own. */
export async function draftTest(
  task: Task,
  seed: Seed,
  surroundings: Surroundings,
  { stem, count, signal, onProgress }: DraftOptions,
): Promise<DraftedTest> {
  const { folder } = surroundings;
  const subject = await subjectOf(task, seed, folder);
  if (subject.prompt.trim() === "" && !subject.objective)
    throw new Problem("input", "Examples are drafted from a prompt or an objective, and there is neither.");
  const model = await buildModel("reflection", task.reflectionModel, surroundings.models);
  await model.check(signal);

  const name = await nameFor(folder, stem, subject);
  const [dataset, rubricFile] = filesOf(name);
  const [rowsPath, rubricPath] = [resolve(folder, dataset), resolve(folder, rubricFile)];
  await mkdir(dirname(rowsPath), { recursive: true });
  const earlier = await inputsIn(folder, dataset, subject);
  const drafted = { dataset, rubricFile, rows: earlier.length };
  const save = (inputs: Record<string, string>[]): void => {
    const before = existsSync(rowsPath) ? [decodeText(readFileSync(rowsPath)).trimEnd()] : [];
    const lines = inputs.map((row) => JSON.stringify({ ...row, ...MODEL_WRITTEN }));
    replaceFile(rowsPath, `${[...before, ...lines].join("\n")}\n`);
    drafted.rows += inputs.length;
    onProgress(`Drafted ${drafted.rows} of ${count} inputs`);
  };
  const onEvent = ({ event }: TimedEvent): void => {
    if (event.type === "warned") onProgress(event.message);
  };
  const about = {
    work: "drafting",
    reflectionModel: model.name,
    conditions: conditionsOn(name, subject),
  } as const;
  try {
    await paidWork(task, folder, { ...about, signal, onEvent }, async (ledger) => {
      const [chat, context] = [onLedger(model.chat, ledger), ledger.contextFor(0)];
      if (!existsSync(rubricPath)) {
        onProgress("Drafting a rubric");
        replaceFile(rubricPath, rubricText(await draftRubric(chat, subject, context), model.name));
      }
      onProgress("Drafting inputs");
      await draftInputs(chat, subject, { count, earlier }, context, save);
    });
    return drafted;
  } catch (error) {
    if (!(error instanceof Problem) || drafted.rows === 0) throw error;
    return { ...drafted, cutShort: error };
  }
}

export function rubricText(rubric: string, model: string): string {
  return `<!-- Model-written, by ${model}. Edit it freely: the critic reads what follows this line. -->\n\n${rubric}\n`;
}

export async function subjectOf(task: Task, seed: Seed, folder: string): Promise<Subject> {
  const { requestOf, format } = await taskRequestOf(task, seed, folder);
  const prompt = textOfPrompt(requestOf(seed.texts).prompt);
  const known = seed.components.flatMap(({ kept }) => kept?.placeholders ?? []);
  const names = format.syntax
    .slotsIn(prompt, (name) => known.some((written) => written.includes(`{${name}}`)))
    .map(({ name }) => name)
    .filter((name) => task.variables?.[name] === undefined);
  return {
    prompt,
    objective: task.objective,
    columns: names.length > 0 ? [...new Set(names)] : [DEFAULT_COLUMNS.input],
  };
}

/** The first name whose files are not there, or are this prompt's own and unfinished. */
async function nameFor(folder: string, stem: string, subject: Subject): Promise<string> {
  const taken = new Set<string>();
  for (;;) {
    const name = unusedName(stem, taken);
    const isFree = !filesOf(name).some((file) => existsSync(resolve(folder, file)));
    if (isFree || (await unfinishedWork(folder, "drafting", conditionsOn(name, subject)))) return name;
    taken.add(name);
  }
}

function filesOf(name: string): [dataset: string, rubricFile: string] {
  return [`${name}.rows.jsonl`, `${name}.rubric.md`];
}

function conditionsOn(name: string, subject: Subject): Conditions {
  return { seed: hashOf(JSON.stringify([name, subject])) };
}

async function inputsIn(
  folder: string,
  dataset: string,
  { columns }: Subject,
): Promise<Record<string, string>[]> {
  if (!existsSync(resolve(folder, dataset))) return [];
  const { rows } = await loadRows(folder, dataset);
  return rows.map((row) => Object.fromEntries(columns.map((name) => [name, cellOf(row, name) ?? ""])));
}
