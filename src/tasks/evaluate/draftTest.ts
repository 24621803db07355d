import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { DEFAULT_COLUMNS } from "../../datasets/columns";
import { textOfPrompt } from "../../requests/promptTemplate";
import { Problem } from "../../problem";
import type { TimedEvent } from "../../record/events";
import { MODEL_WRITTEN } from "../../record/row";
import { draftInputs, draftRubric, type Subject } from "../../reflection/drafting";
import { replaceFile } from "../../replaceFile";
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

/** Has the reflection model draft rows and a rubric, and saves them as new files. No file is overwritten. */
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

  const [dataset, rubricFile] = unusedFiles(folder, stem);
  await mkdir(dirname(resolve(folder, dataset)), { recursive: true });
  const onEvent = ({ event }: TimedEvent): void => {
    if (event.type === "warned") onProgress(event.message);
  };
  return paidWork(
    task,
    folder,
    { work: "drafting", reflectionModel: model.name, signal, onEvent },
    async (ledger) => {
      const [chat, context] = [onLedger(model.chat, ledger), ledger.contextFor(0)];
      onProgress("Drafting a rubric");
      replaceFile(
        resolve(folder, rubricFile),
        rubricText(await draftRubric(chat, subject, context), model.name),
      );
      onProgress("Drafting inputs");
      const inputs = await draftInputs(chat, subject, count, context, (drafted) =>
        onProgress(`Drafted ${drafted} of ${count} inputs`),
      );
      const lines = inputs.map((row) => `${JSON.stringify({ ...row, ...MODEL_WRITTEN })}\n`);
      replaceFile(resolve(folder, dataset), lines.join(""));
      return { dataset, rubricFile, rows: inputs.length };
    },
  );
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

function unusedFiles(folder: string, stem: string): [dataset: string, rubricFile: string] {
  const filesOf = (name: string): [string, string] => [`${name}.rows.jsonl`, `${name}.rubric.md`];
  const has = (name: string): boolean => filesOf(name).some((file) => existsSync(resolve(folder, file)));
  return filesOf(unusedName(stem, { has }));
}
