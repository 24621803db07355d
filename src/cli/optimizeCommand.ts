import { writeFile } from "node:fs/promises";
import type { RunResult } from "../engine/optimize";
import { Problem } from "../problem";
import { progressLine } from "../reports/progress";
import { jsonResult } from "../reports/result";
import { stopSentence, usageText } from "../reports/summary";
import { resultSentence } from "../reports/verdictText";
import { newRunFolder } from "../runs/runFolders";
import { prepareRun } from "../tasks/prepareRun";
import { EXIT_CODES } from "./exitCodes";
import type { OptimizeFlags } from "./flags";
import { readSettingsFiles } from "./settingsFiles";
import { modelLookupFromFlags, taskFromFlags } from "./taskFromFlags";
import { tell, verbosely } from "./terminal";
import { checkOutputFile, readSeed, type GivenSeed } from "./textFiles";

/** `gepa optimize`. Returns the exit code. */
export async function optimizeCommand(flags: OptimizeFlags): Promise<number> {
  const [folder, env] = [process.cwd(), process.env];
  const settings = await readSettingsFiles(folder, env);
  const task = taskFromFlags(flags, settings, env);
  const given = await readSeed(task.targets, flags.seed === "-");
  if (flags.output !== undefined)
    await checkOutputFile(flags.output, [
      ...Object.values(task.targets).map(({ file }) => file),
      task.dataset,
      task.valset,
      task.testset,
    ]);

  const stop = new AbortController();
  const models = {
    lookUp: modelLookupFromFlags(flags, settings, env),
    observed: flags.verbose ? verbosely : undefined,
  };
  const prepared = await prepareRun(task, given.seed, { folder, env, models }, stop.signal);
  const runFolder = flags.runDir ?? (await newRunFolder(folder, task.name));

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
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
  tell(resultSentence(state));

  // A failed run still hands over what it gained, but doesn't pass the seed off as a result.
  const hasText = ending.status !== "failed" || result.verdict.status !== "no-change";
  const text = hasText ? result.best?.text.replaceAll("\n", lineEnding) : undefined;
  if (text !== undefined && flags.output !== undefined) await writeFile(flags.output, text);
  if (flags.json) process.stdout.write(`${JSON.stringify(result, undefined, 2)}\n`);
  else if (text !== undefined && flags.output === undefined) process.stdout.write(text);

  if (ending.status === "failed") return EXIT_CODES[error instanceof Problem ? error.kind : "system"];
  if (ending.status === "stopped") return EXIT_CODES.stopped;
  return flags.requireConfirmed && result.verdict.status !== "confirmed"
    ? EXIT_CODES.unconfirmed
    : EXIT_CODES.finished;
}
