import { measure, type MeasureOptions } from "../../engine/measure";
import { hashOf } from "../../hash";
import { BudgetSpent } from "../../ledger/budget";
import { Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import type { Conditions } from "../../record/conditions";
import type { Evaluation, Measurement } from "../../record/evaluation";
import type { Limits, TimedEvent } from "../../record/events";
import type { Row } from "../../record/row";
import type { OtherWork } from "../../runs/header";
import type { SavedRun } from "../../runs/journal";
import { unfinishedWork } from "../../runs/unfinishedWork";
import { conditionsOf } from "../build/conditions";
import type { LoadedTask } from "../build/loadTask";
import type { TaskRows } from "../build/taskRows";
import { paidScoring } from "./paidWork";

export interface EvaluateOptions extends Pick<MeasureOptions, "signal" | "onRow"> {
  repeats?: number;
  /** By default every search row. */
  rows?: readonly Row[];
  limits?: Limits;
  /** What its journal calls it. */
  work?: OtherWork;
  /** From `unfinishedEvaluation`. */
  unfinished?: SavedRun;
  /** Hears each at once, such as that a call is tried again. */
  onWarning?: (message: string) => void;
}

/** Scores the seed as it is. It never runs a sealed row: whoever tunes a prompt by hand would learn from it. */
export async function evaluateTask(loaded: LoadedTask, options: EvaluateOptions): Promise<Evaluation> {
  const { seed, built, taskRows } = loaded;
  if (emptyIn(seed.texts).length > 0)
    throw new Problem("input", "There is no text to evaluate: the prompt is empty.");
  const { rows = searchRowsOf(taskRows), work = "evaluation", signal, limits, onRow, unfinished } = options;
  const repeats = options.repeats ?? unfinished?.journal.header.repeats ?? 1;
  const onEvent = ({ event }: TimedEvent): void => {
    if (event.type === "warned") options.onWarning?.(event.message);
  };
  const about = { work, repeats, conditions: await conditionsOn(loaded, rows) };
  let partial: Measurement | undefined;
  const measured = await paidScoring(
    loaded,
    { ...about, limits, signal, onEvent, unfinished, ran: rows.slice(0, limits?.maxCalls) },
    async (scoring) => {
      const result = await measure(scoring, { text: seed.texts, rows, repeats, signal, onRow });
      if (!result.cutShort) return result;
      // Thrown, so that its journal is left unfinished.
      partial = result;
      throw result.error ?? new BudgetSpent();
    },
  ).catch((error: unknown) => {
    if (partial) return partial;
    throw error;
  });
  const warnings = [...loaded.warnings, ...measured.state.warnings];
  const { range, isSpeed, metric } = built.evaluator;
  return { ...measured, range, isSpeed, metric, sealedRows: taskRows.sealed.length, warnings };
}

/** The last evaluation of this text on these rows, if it was cut short and nothing known to matter has changed. */
export async function unfinishedEvaluation(
  loaded: LoadedTask,
  { rows = searchRowsOf(loaded.taskRows), work = "evaluation" }: Pick<EvaluateOptions, "rows" | "work"> = {},
): Promise<SavedRun | undefined> {
  return unfinishedWork(loaded.folder, work, await conditionsOn(loaded, rows));
}

async function conditionsOn(
  { task, built, folder, seed }: LoadedTask,
  rows: readonly Row[],
): Promise<Conditions> {
  return {
    ...(await conditionsOf(task, built, folder)),
    seed: hashOf(JSON.stringify(seed.texts)),
    rows: hashOf(rows.map(({ id }) => id).join()),
  };
}

/** In the order of their files. */
export function searchRowsOf({ rows, all }: TaskRows): Row[] {
  const searched = new Set([...rows.training, ...rows.validation]);
  return all.filter((row) => searched.has(row));
}
