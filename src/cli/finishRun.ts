import type { RunResult } from "../ledger/endings";
import { Problem } from "../problem";
import { canGoOn } from "../record/state";
import { isShown } from "../record/verdict";
import { replaceFile } from "../replaceFile";
import { changedRows, changedRowsText } from "../reports/compare/changedRows";
import { progressLine } from "../reports/progress";
import { jsonResult } from "../reports/result";
import { formatOfFile, runReport } from "../reports/runReport";
import { sliceWarnings } from "../reports/slices";
import { spendingLines, stopSentence, usageText } from "../reports/summary";
import { testFaults } from "../reports/testFaults";
import { resultSentence } from "../reports/verdictText";
import type { Journal } from "../runs/journal";
import { isFitToStage, stage } from "../runs/staging";
import type { PreparedRun } from "../tasks/run/prepareRun";
import { EXIT_CODES } from "./exitCodes";
import type { OptimizeFlags } from "./flags";
import { checkOutputs } from "./outputFiles";
import { resumeLine } from "./resumeLine";
import { printExactly, printJson, tell } from "./terminal";

export function stages({ stage }: OptimizeFlags): boolean {
  return stage ?? !/^(|0|false)$/i.test(process.env.CI ?? "");
}

/** Tells a run's progress, and hands over its result. Returns the exit code. */
export async function runToEnd(
  prepared: PreparedRun,
  folder: string,
  flags: OptimizeFlags,
  lineEnding: string,
): Promise<number> {
  checkOutputs(flags, prepared.header, folder);
  const { journal, result } = await prepared.start(folder, ({ event }, state) => {
    const line = progressLine(event, state);
    if (line) tell(line);
  });
  return handOver(await result, journal, flags, lineEnding);
}

export async function handOver(
  { state, ending, error }: RunResult,
  journal: Journal,
  flags: OptimizeFlags,
  lineEnding: string,
): Promise<number> {
  const { folder: runDir, header } = journal;
  const mayStage = stages(flags) && Object.keys(header.targets).length > 0 && isFitToStage(state);
  // First, so that a result which can't be staged can still be found.
  tell(`${stopSentence(ending.stopReason)} Used ${usageText(state)}. The run is saved in ${runDir}`);
  const staged = mayStage ? await stage(process.cwd(), header, state) : null;
  const result = { ...jsonResult(state, ending), runDir, staged };
  const rows = flags.withRows && (await changedRows(state, Infinity, journal.eventAt.bind(journal)));
  const lines = [
    rows && changedRowsText(rows),
    ...spendingLines(state),
    ...sliceWarnings(state),
    ...testFaults(state),
    staged && `Staged for review${isShown(result.verdict) ? "" : ", unconfirmed,"} in ${staged}`,
    canGoOn(state) && resumeLine(runDir, flags),
    resultSentence(state),
  ];
  for (const line of lines) if (line) tell(line);

  // A failed run still hands over what it gained, but doesn't pass the seed off as a result.
  const hasText = error === undefined || result.finalist?.id !== state.candidates[0]?.id;
  const text = hasText ? result.best?.text.replaceAll("\n", lineEnding) : undefined;
  if (text !== undefined && flags.output !== undefined) replaceFile(flags.output, text);
  for (const file of flags.report ?? [])
    replaceFile(file, await runReport({ journal, state }, formatOfFile(file), {}, flags.withRows));
  if (flags.json) printJson(result);
  else if (text !== undefined && flags.output === undefined) printExactly(text);

  if (error !== undefined) return EXIT_CODES[error instanceof Problem ? error.kind : "system"];
  if (ending.status === "stopped") return EXIT_CODES.stopped;
  return flags.requireConfirmed && !isShown(result.verdict) ? EXIT_CODES.unconfirmed : EXIT_CODES.finished;
}
