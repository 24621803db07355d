import { evaluationJson } from "../reports/evaluationJson";
import { evaluationText, meanScoreOf } from "../reports/evaluationText";
import { loadTask } from "../tasks/build/loadTask";
import { evaluateTask } from "../tasks/evaluate/evaluateTask";
import { EXIT_CODES } from "./exitCodes";
import type { OptimizeFlags } from "./flags";
import { openTask, stopSignal } from "./openTask";
import { print, printJson, tell } from "./terminal";

export interface EvaluateFlags extends OptimizeFlags {
  repeats?: number;
  minScore?: number;
}

/** `gepa evaluate`. Returns the exit code. */
export async function evaluateCommand(flags: EvaluateFlags): Promise<number> {
  const { task, seed, surroundings } = await openTask(flags);
  const loaded = await loadTask(task, seed, surroundings);
  const limits = { maxCalls: flags.maxCalls };
  const evaluation = await evaluateTask(loaded, { repeats: flags.repeats, limits, signal: stopSignal() });
  for (const warning of evaluation.warnings) tell(`Warning: ${warning}`);
  if (flags.json) printJson(evaluationJson(evaluation));
  else print(evaluationText(evaluation));

  if (evaluation.cutShort === "stopped") return EXIT_CODES.stopped;
  // A mean that leaves out the failed rows must not pass a gate.
  const isWhole = !evaluation.cutShort && evaluation.rows.every(({ score }) => score !== undefined);
  const passes =
    flags.minScore === undefined ||
    (isWhole && (meanScoreOf(evaluation.rows) ?? -Infinity) >= flags.minScore);
  return passes ? EXIT_CODES.finished : EXIT_CODES.unconfirmed;
}
