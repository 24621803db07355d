import { measure, type MeasureOptions } from "../../engine/measure";
import { Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import type { Evaluation } from "../../record/evaluation";
import type { Limits } from "../../record/events";
import type { Row } from "../../record/row";
import type { OtherWork } from "../../runs/header";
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
}

/** Scores the seed as it is. It never runs a sealed row: whoever tunes a prompt by hand would learn from it. */
export async function evaluateTask(loaded: LoadedTask, options: EvaluateOptions): Promise<Evaluation> {
  const { seed, built, taskRows } = loaded;
  if (emptyIn(seed.texts).length > 0)
    throw new Problem("input", "There is no text to evaluate: the prompt is empty.");
  const { rows = searchRowsOf(taskRows), repeats = 1, work = "evaluation", signal, limits, onRow } = options;
  const measured = await paidScoring(loaded, { work, limits, signal }, (scoring) =>
    measure(scoring, { text: seed.texts, rows, repeats, signal, onRow }),
  );
  const warnings = [...loaded.warnings, ...measured.state.warnings];
  const { range, isSpeed } = built.evaluator;
  return { ...measured, range, isSpeed, sealedRows: taskRows.sealed.length, warnings };
}

/** In the order of their files. */
export function searchRowsOf({ rows, all }: TaskRows): Row[] {
  const searched = new Set([...rows.training, ...rows.validation]);
  return all.filter((row) => searched.has(row));
}
