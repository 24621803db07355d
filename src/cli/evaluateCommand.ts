import { basename } from "node:path";
import { Problem } from "../problem";
import { evaluationJson } from "../reports/evaluationJson";
import { evaluationText, overallScoreOf } from "../reports/evaluationText";
import { loadTask } from "../tasks/build/loadTask";
import { evaluateTask, unfinishedEvaluation } from "../tasks/evaluate/evaluateTask";
import { EXIT_CODES } from "./exitCodes";
import type { OptimizeFlags } from "./flags";
import { openTask, stopSignal } from "./openTask";
import { sameCommandLine } from "./resumeLine";
import { print, printJson, tell } from "./terminal";

export interface EvaluateFlags extends OptimizeFlags {
  repeats?: number;
  minScore?: number;
  resume?: boolean;
}

/** `tests.yaml` is promptfoo's name for any rows, so only the singular counts. */
const TESTSET_NAME = /(?<![a-z])(?:test(?:set)?|h[eo]ld[-_]?out)(?![a-z])/i;

/** `gepa evaluate`. Returns the exit code. */
export async function evaluateCommand(flags: EvaluateFlags): Promise<number> {
  const { task, seed, surroundings } = await openTask(flags);
  // No task need have named it as its testset yet, and rows that are run here can never be sealed.
  const named =
    flags.dataset !== undefined && TESTSET_NAME.test(basename(flags.dataset)) ? [flags.dataset] : [];
  const testsets = [...(surroundings.testsets ?? []), ...named];
  const loaded = await loadTask(task, seed, { ...surroundings, testsets });
  const limits = { maxCalls: flags.maxCalls };
  const unfinished = flags.resume ? await unfinishedEvaluation(loaded) : undefined;
  if (flags.resume && !unfinished)
    throw new Problem(
      "input",
      "No evaluation of this text, on these rows and settings, is unfinished. Leave out --resume.",
    );
  const told = new Set<string>();
  const onWarning = (warning: string): void => {
    if (!told.has(warning)) tell(`Warning: ${warning}`);
    told.add(warning);
  };
  const options = { repeats: flags.repeats, limits, unfinished, onWarning, signal: stopSignal() };
  const evaluation = await evaluateTask(loaded, options);
  evaluation.warnings.forEach(onWarning);
  if (flags.json) printJson(evaluationJson(evaluation));
  else print(evaluationText(evaluation));
  if (evaluation.cutShort === "budget") tell("To finish it, raise the limit and add --resume.");
  else if (evaluation.cutShort) tell(sameCommandLine("--resume"));

  if (evaluation.error instanceof Problem) return EXIT_CODES[evaluation.error.kind];
  if (evaluation.cutShort === "stopped") return EXIT_CODES.stopped;
  // A mean that leaves out the failed rows must not pass a gate.
  const isWhole = !evaluation.cutShort && evaluation.rows.every(({ score }) => score !== undefined);
  const passes =
    flags.minScore === undefined || (isWhole && (overallScoreOf(evaluation) ?? -Infinity) >= flags.minScore);
  return passes ? EXIT_CODES.finished : EXIT_CODES.unconfirmed;
}
