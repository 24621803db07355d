import { dryRunText } from "../reports/dryRunText";
import { newRunFolder } from "../runs/runFolders";
import { dryRun } from "../tasks/evaluate/dryRun";
import { prepareRun } from "../tasks/run/prepareRun";
import { EXIT_CODES } from "./exitCodes";
import { runToEnd, stages } from "./finishRun";
import { changesTask, type OptimizeFlags } from "./flags";
import { openTask, stopSignal } from "./openTask";
import { shownFlags } from "./shownFlags";
import { print, printJson } from "./terminal";

/** `gepa optimize`. Returns the exit code. */
export async function optimizeCommand(flags: OptimizeFlags): Promise<number> {
  const { task, seed, surroundings, lineEnding } = await openTask(flags);
  if (flags.dryRun) {
    const tried = await dryRun(task, seed, surroundings, stopSignal());
    if (flags.json) printJson(tried);
    else print(dryRunText(tried));
    return EXIT_CODES[tried.rows.some(({ outcome }) => outcome.status === "scored") ? "finished" : "system"];
  }
  const prepared = await prepareRun(task, seed, surroundings, {
    signal: stopSignal(),
    isFromFlags: changesTask(flags),
    flags: shownFlags(flags),
    baseUrl: flags.baseUrl,
    isNightly: stages(flags),
  });
  return runToEnd(prepared, flags.runDir ?? newRunFolder(surroundings.folder, task.name), flags, lineEnding);
}
