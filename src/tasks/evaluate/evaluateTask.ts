import { measure, type MeasureOptions } from "../../engine/measure";
import { Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import type { Evaluation } from "../../record/evaluation";
import type { Limits } from "../../record/events";
import type { Row } from "../../record/row";
import { scoringLimits, type LoadedTask } from "../build/loadTask";
import type { TaskRows } from "../build/taskRows";

export interface EvaluateOptions extends Pick<MeasureOptions, "signal" | "onRow"> {
  repeats?: number;
  /** By default every search row. */
  rows?: readonly Row[];
  limits?: Limits;
}

/** Scores the seed as it is. It never runs a sealed row: whoever tunes a prompt by hand would learn from it. */
export async function evaluateTask(loaded: LoadedTask, options: EvaluateOptions): Promise<Evaluation> {
  const { seed, built, taskRows } = loaded;
  if (emptyIn(seed.texts).length > 0)
    throw new Problem("input", "There is no text to evaluate: the prompt is empty.");
  await built.checkModels(options.signal);
  taskRows.saveSplit();
  const { evaluator, concurrency } = built;
  const { rows = searchRowsOf(taskRows), repeats = 1 } = options;
  const limits = scoringLimits(loaded, options.limits);
  try {
    const measured = await measure({
      evaluator,
      concurrency,
      text: seed.texts,
      now: Date.now,
      onEvent: () => undefined,
      ...options,
      rows,
      repeats,
      limits,
    });
    const warnings = [...loaded.warnings, ...measured.state.warnings];
    const { range, isSpeed } = evaluator;
    return { ...measured, range, isSpeed, sealedRows: taskRows.sealed.length, warnings };
  } finally {
    await built.close();
  }
}

/** In the order of their files. */
export function searchRowsOf({ rows, all }: TaskRows): Row[] {
  const searched = new Set([...rows.training, ...rows.validation]);
  return all.filter((row) => searched.has(row));
}
