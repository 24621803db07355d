import { writeFile } from "node:fs/promises";
import type { RunResult } from "../engine/optimize";
import { Problem } from "../problem";
import { dryRunText } from "../reports/dryRunText";
import { progressLine } from "../reports/progress";
import { jsonResult } from "../reports/result";
import { spendingLines, stopSentence, usageText } from "../reports/summary";
import { testFaults } from "../reports/testFaults";
import { resultSentence } from "../reports/verdictText";
import { newRunFolder } from "../runs/runFolders";
import { dryRun } from "../tasks/dryRun";
import { prepareRun } from "../tasks/prepareRun";
import { EXIT_CODES } from "./exitCodes";
import type { OptimizeFlags } from "./flags";
import { openTask, stopSignal } from "./openTask";
import { print, printJson, tell } from "./terminal";
import { checkOutputFile, type GivenSeed } from "./textFiles";

/** `gepa optimize`. Returns the exit code. */
export async function optimizeCommand(flags: OptimizeFlags): Promise<number> {
  const { task, surroundings, ...given } = await openTask(flags);
  if (flags.dryRun) {
    const tried = await dryRun(task, given.seed, surroundings, stopSignal());
    if (flags.json) printJson(tried);
    else print(dryRunText(tried));
    return EXIT_CODES[tried.rows.some(({ outcome }) => outcome.status === "scored") ? "finished" : "system"];
  }
  if (flags.output !== undefined)
    await checkOutputFile(flags.output, [
      ...Object.values(task.targets).map(({ file }) => file),
      task.dataset,
      task.valset,
      task.testset,
    ]);

  const prepared = await prepareRun(task, given.seed, surroundings, stopSignal());
  const runFolder = flags.runDir ?? (await newRunFolder(surroundings.folder, task.name));
  const { result } = prepared.start(runFolder, ({ event }, state) => {
    const line = progressLine(event, state);
    if (line) tell(line);
  });
  return report(await result, flags, given, runFolder);
}

async function report(
  { state, ending, error }: RunResult,
  flags: OptimizeFlags,
  { lineEnding }: GivenSeed,
  runDir: string,
): Promise<number> {
  const result = { ...jsonResult(state, ending), runDir };
  tell(`${stopSentence(ending.stopReason)} Used ${usageText(state)}. The run is saved in ${runDir}`);
  for (const line of [...spendingLines(state), ...testFaults(state), resultSentence(state)]) tell(line);

  // A failed run still hands over what it gained, but doesn't pass the seed off as a result.
  const hasText = ending.status !== "failed" || result.verdict.status !== "no-change";
  const text = hasText ? result.best?.text.replaceAll("\n", lineEnding) : undefined;
  if (text !== undefined && flags.output !== undefined) await writeFile(flags.output, text);
  if (flags.json) printJson(result);
  else if (text !== undefined && flags.output === undefined) process.stdout.write(text);

  if (ending.status === "failed") return EXIT_CODES[error instanceof Problem ? error.kind : "system"];
  if (ending.status === "stopped") return EXIT_CODES.stopped;
  return flags.requireConfirmed && result.verdict.status !== "confirmed"
    ? EXIT_CODES.unconfirmed
    : EXIT_CODES.finished;
}
