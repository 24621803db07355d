import { Problem } from "../problem";
import type { Limits } from "../record/events";
import { afterKill } from "../record/lostCalls";
import { hasWinner } from "../record/verdict";
import { changedRows, changedRowsText } from "../reports/compare/changedRows";
import { comparisonJson, comparisonText } from "../reports/compare/comparisonResult";
import { replayJson, replayText } from "../reports/replayText";
import { jsonResult } from "../reports/result";
import { runReport, type ReportFormat } from "../reports/runReport";
import { todaySentence } from "../reports/standingText";
import { activityText, spendingLines, stopSentence, usageText } from "../reports/summary";
import { testFaults } from "../reports/testFaults";
import { OTHER_WORK } from "../runs/header";
import { Journal } from "../runs/journal";
import { isLocked } from "../runs/lock";
import { replayRun, type Replay } from "../tasks/evaluate/replayRun";
import { prepareResume } from "../tasks/run/resumeRun";
import { handOver, runToEnd, stages } from "./finishRun";
import type { OptimizeFlags } from "./flags";
import { openTaskOf, stopSignal } from "./openTask";
import { checkOutputs } from "./outputFiles";
import { print, printExactly, printJson, tell } from "./terminal";
import { todayOf } from "./today";

const LIMITS = [
  "maxCalls",
  "maxCost",
  "maxIterations",
  "maxMinutes",
  "targetScore",
  "patience",
  "minImprovement",
] as const;

/** `gepa resume`. Returns the exit code. */
export async function resumeCommand(
  folder: string,
  flags: OptimizeFlags & { keepSeed?: boolean },
): Promise<number> {
  const run = await Journal.load(folder);
  const { journal, state } = run;
  if (journal.header.staged)
    throw new Problem("input", "A staged result holds no search that could go on. Read it with gepa show.");
  const setsLimit = Object.keys(flags.set ?? {}).some((key) => /^(budget|stop)\b/.test(key));
  if (flags.budget ?? flags.dryRun ?? flags.runDir ?? setsLimit)
    throw new Problem(
      "input",
      "A resumed run takes no --budget, --dry-run or --run-dir, and no limit through --set. Raise --max-calls, --max-cost or --max-iterations.",
    );
  const limits = limitsIn(flags, state.setup?.limits);
  if (state.ending?.status === "finished" && !limits) {
    tell("This run has finished. To go on, raise its --max-calls, --max-cost or --max-iterations.");
    if (flags.requireConfirmed) {
      // A gate may pass on an old verdict only while all that it depended on is the same.
      const { task, seed, surroundings } = await openTaskOf(journal, flags);
      await prepareResume(run, task, seed, surroundings, { signal: stopSignal(), keepsSeed: true });
    }
    checkOutputs(flags, journal.header, folder);
    return handOver({ state, ending: state.ending }, journal, flags, "\n");
  }
  const { task, seed, surroundings, lineEnding } = await openTaskOf(journal, flags);
  const options = {
    limits,
    signal: stopSignal(),
    keepsSeed: flags.keepSeed,
    baseUrl: flags.baseUrl,
    isNightly: stages(flags),
  };
  return runToEnd(await prepareResume(run, task, seed, surroundings, options), folder, flags, lineEnding);
}

/** `gepa show`. */
export async function showCommand(
  folder: string,
  flags: { json?: boolean; format?: ReportFormat; withRows?: boolean },
): Promise<void> {
  const saved = await Journal.loadAny(folder);
  const run = isLocked(folder) ? saved : { ...saved, state: afterKill(saved.state) };
  const { journal, state } = run;
  const { work } = journal.header;
  const { ending = { status: "stopped", stopReason: "interrupted" } as const } = state;
  if (work === "comparison" && !flags.format) {
    if (flags.json) printJson(await comparisonJson(run, ending));
    else print(await comparisonText(run, flags.withRows));
    return;
  }
  if (work && work !== "comparison" && !flags.json && flags.format !== "csv") {
    print([`This is ${OTHER_WORK[work]}. Used ${usageText(state)}.`, ...spendingLines(state)].join("\n"));
    return;
  }
  const today = await todayOf(run);
  if (flags.format) {
    printExactly(await runReport(run, flags.format, today, flags.withRows));
    return;
  }
  const { standing, isLive: isRunning } = today;
  if (flags.json) {
    const result = jsonResult(state, ending);
    if (isRunning || standing) result.verdict.sentence = todaySentence(state, today);
    printJson({ ...result, runDir: folder, running: isRunning, standing });
    return;
  }
  const lines = standing
    ? [`This staged result is ${standing.status}.`]
    : [
        `${isRunning ? `It is running. ${activityText(state)}.` : stopSentence(ending.stopReason)} Used ${usageText(state)}.`,
      ];
  const rows = flags.withRows && (await changedRows(state, Infinity, journal.eventAt.bind(journal)));
  print(
    [
      ...(rows && rows.total > 0 ? [changedRowsText(rows), ""] : []),
      ...lines,
      ...spendingLines(state),
      ...testFaults(state),
      ...(isRunning ? [] : [todaySentence(state, today)]),
    ].join("\n"),
  );
}

/** `gepa replay`. */
export async function replayCommand(folders: string[], flags: OptimizeFlags): Promise<void> {
  const signal = stopSignal();
  const runs = await Promise.all(folders.map((folder) => Journal.load(folder)));
  // Every task is read first, so that a wrong one is found before anything is spent.
  const tasks = await Promise.all(
    runs.map(async ({ journal, state }) => (hasWinner(state) ? openTaskOf(journal, flags) : undefined)),
  );
  const replays: Replay[] = [];
  for (const [at, run] of runs.entries()) {
    const opened = tasks[at];
    const options = { signal, limits: limitsIn(flags), earlier: replays };
    replays.push(
      opened ? await replayRun(run, opened.task, opened.seed, opened.surroundings, options) : { run },
    );
  }
  if (flags.json) printJson(replayJson(replays));
  else print(replayText(replays));
}

/** Those that the flags change. */
function limitsIn(flags: OptimizeFlags, own: Limits = {}): Limits | undefined {
  const changed = LIMITS.filter((name) => flags[name] !== undefined && flags[name] !== own[name]);
  return changed.length > 0 ? Object.fromEntries(changed.map((name) => [name, flags[name]])) : undefined;
}
