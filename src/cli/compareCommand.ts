import { Option, type Command } from "commander";
import { Problem } from "../problem";
import type { RunState } from "../record/state";
import { replaceFile } from "../replaceFile";
import { comparisonJson, comparisonText, comparisonUsageText } from "../reports/compare/comparisonResult";
import { isShownWorse } from "../reports/compare/lookText";
import { progressLine } from "../reports/progress";
import { formatOfFile, runReport } from "../reports/runReport";
import type { Version } from "../runs/header";
import { changesSince } from "../tasks/compare/changedTasks";
import { versionNamed } from "../tasks/compare/otherVersion";
import { prepareComparison } from "../tasks/compare/prepareComparison";
import { EXIT_CODES } from "./exitCodes";
import { withScoringFlags, WITH_ROWS, type OptimizeFlags } from "./flags";
import { withItem } from "./flagValues";
import { openTask, stopSignal } from "./openTask";
import { checkOutputs } from "./outputFiles";
import { sameCommandLine } from "./resumeLine";
import { readSettingsFiles } from "./settingsFiles";
import { shownFlags } from "./shownFlags";
import { print, printExactly, printJson, tell } from "./terminal";
import { readText } from "./textFiles";

interface CompareFlags extends OptimizeFlags {
  against?: string;
  againstModel?: string;
  confirm?: boolean;
  failIfWorse?: boolean;
  format?: "markdown";
}

export function addCompareCommands(program: Command): void {
  withScoringFlags(program.command("compare"))
    .description("Sets the prompt as it is now against another version, or its model against another.")
    .optionsGroup("The comparison:")
    .option(
      "--against <version>",
      "a git revision (default: HEAD), a file, RUN_DIR or RUN_DIR#c3, or none for no prompt",
    )
    .option("--against-model <name>", "the other side's task model; without --against, on the same prompt")
    .option("--confirm", "also test on the sealed rows, which counts as a try")
    .option("--fail-if-worse", "exit with 3 if it is shown to be worse, or breaks a must-pass row")
    .optionsGroup("Output:")
    .option("--json", "print exactly one JSON result on standard output")
    .addOption(
      new Option("--format <format>", "print a report for a pull request")
        .choices(["markdown"])
        .conflicts("json"),
    )
    .option(
      "--report <file>",
      "gets a report: CSV if it ends in .csv, else Markdown; repeat for more",
      withItem,
    )
    .option(...WITH_ROWS)
    .option("-v, --verbose", "show whole model requests and replies")
    .action(async (flags: CompareFlags) => {
      process.exitCode = await compareCommand(flags);
    });

  program
    .command("changed")
    .description(
      "Prints the name of each task whose prompt differs from a git revision's. It calls no model.",
    )
    .option("--against <revision>", "the revision", "HEAD")
    .action(changedCommand);
}

async function compareCommand(flags: CompareFlags): Promise<number> {
  const { task, seed, surroundings } = await openTask(flags);
  const prepared = await prepareComparison(task, seed, surroundings, {
    against: versionIn(flags),
    model: flags.againstModel,
    confirms: flags.confirm ?? false,
    maxCalls: flags.maxCalls,
    flags: shownFlags(flags),
    read: readText,
    signal: stopSignal(),
  });
  checkOutputs(flags, prepared.header, prepared.folder);
  const { journal, result } = await prepared.start(prepared.folder, ({ event }, state) => {
    const line = progressLine(event, state);
    if (line) tell(line);
  });
  const { state, ending, error } = await result;
  const run = { journal, state };
  tell(`Used ${comparisonUsageText(state)}. The comparison is saved in ${journal.folder}`);
  for (const file of flags.report ?? [])
    replaceFile(file, await runReport(run, formatOfFile(file), {}, flags.withRows));
  if (flags.json) printJson(await comparisonJson(run, ending));
  else if (flags.format) printExactly(await runReport(run, flags.format, {}, flags.withRows));
  else print(await comparisonText(run, flags.withRows));
  if (ending.error !== undefined && (flags.json ?? flags.format)) tell(`error: ${ending.error}`);
  if (ending.status === "stopped") tell(sameCommandLine());

  if (error !== undefined) return EXIT_CODES[error instanceof Problem ? error.kind : "system"];
  if (ending.status === "stopped") return EXIT_CODES.stopped;
  return flags.failIfWorse ? gate(state) : EXIT_CODES.finished;
}

/** A comparison that could not look at everything must not pass for one that found nothing. */
function gate(state: RunState): number {
  const { look, verdict } = state;
  if (isShownWorse(state)) return EXIT_CODES.unconfirmed;
  if (look?.notRun || verdict?.obstacle === "budget") {
    tell("error: A limit ended the comparison early, so it can't pass --fail-if-worse. Raise the limit.");
    return EXIT_CODES.input;
  }
  if (!(look?.obstacle ?? verdict?.obstacle)) return EXIT_CODES.finished;
  tell("error: Too many rows could not be scored, so the comparison can't pass --fail-if-worse.");
  return EXIT_CODES.system;
}

function versionIn({ against, againstModel }: CompareFlags): Version {
  if (against !== undefined) return versionNamed(against, process.cwd());
  return againstModel === undefined ? { kind: "revision", revision: "HEAD" } : { kind: "same" };
}

async function changedCommand({ against }: { against: string }): Promise<void> {
  const settings = await readSettingsFiles(process.cwd(), process.env);
  const changes = await changesSince(against, settings, process.cwd(), readText);
  if (changes.length === 0) throw new Problem("input", "This folder's settings have no task.");
  for (const { name, change } of changes) {
    if (change === "changed") print(name);
    if (change === "new")
      tell(`${name} is left out: its prompt is not in ${against}. Compare it with --against none.`);
  }
}
