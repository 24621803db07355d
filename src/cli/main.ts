#!/usr/bin/env node
import { Command, CommanderError, Option } from "commander";
import { version } from "../../package.json";
import { loadRows } from "../datasets/loadRows";
import { messageOf, Problem } from "../problem";
import { EMPTY_STATE } from "../record/state";
import { jsonResult } from "../reports/result";
import { REPORT_FORMATS } from "../reports/runReport";
import { KeptReplies } from "../runs/keptReplies";
import { settleApply } from "../runs/replaceAll";
import { applyCommand } from "./applyCommand";
import { addCompareCommands } from "./compareCommand";
import { draftCommand, type DraftFlags } from "./draftCommand";
import { evaluateCommand, type EvaluateFlags } from "./evaluateCommand";
import { EXIT_CODES } from "./exitCodes";
import {
  withColumnFlags,
  withModelFlags,
  withOptimizeFlags,
  withScoringFlags,
  withSeedFlags,
  WITH_ROWS,
  type ColumnFlags,
  type OptimizeFlags,
} from "./flags";
import { numberFrom, numberUpTo, wholeNumber } from "./flagValues";
import { optimizeCommand } from "./optimizeCommand";
import { replayCommand, resumeCommand, showCommand } from "./savedRunCommands";
import { OutputLost, print, printJson, tell } from "./terminal";

const program = new Command("gepa")
  .description("Evolves a prompt, or any text, on your examples.")
  .version(version)
  .hook("preAction", () => {
    const undone = settleApply(process.cwd());
    if (undone) tell(undone);
  })
  .exitOverride();

withOptimizeFlags(program.command("optimize"))
  .description("Runs a task, named by --task or given by flags. Never edits the target.")
  .action(async (flags: OptimizeFlags) => {
    process.exitCode = await optimizeCommand(flags);
  });

withScoringFlags(program.command("evaluate"))
  .description("Scores the current text on the search rows, without optimizing.")
  .optionsGroup("The evaluation:")
  .option(
    "--repeats <n>",
    "run each row this often, to show the noise and the flaky rows",
    wholeNumber(1, 100),
  )
  .option(
    "--min-score <score>",
    "exit with 3 if the mean is lower, or a row was not scored",
    numberFrom(-Infinity),
  )
  .option("--resume", "finish the last evaluation of this text, which was cut short")
  .option("--json", "print exactly one JSON result on standard output")
  .option("-v, --verbose", "show whole model requests and replies")
  .action(async (flags: EvaluateFlags) => {
    process.exitCode = await evaluateCommand(flags);
  });

addCompareCommands(program);

withModelFlags(withSeedFlags(program.command("draft")))
  .description("Has the reflection model draft rows and a rubric for a prompt that has none.")
  .option("--max-cost <usd>", "US dollars", numberUpTo(Number.MAX_VALUE))
  .optionsGroup("The files:")
  .option("--count <n>", "how many rows (default: 40)", wholeNumber(1, 500))
  .option("--name <path>", "they are PATH.rows.jsonl and PATH.rubric.md (default: the seed's name)")
  .action(async (flags: DraftFlags) => {
    process.exitCode = await draftCommand(flags);
  });

withOptimizeFlags(program.command("resume"))
  .description("Continues a run. Its limits count from its start, so raise one to go on with a finished run.")
  .argument("<run-dir>")
  .option("--keep-seed", "go on from the run's own seed, though its file has changed")
  .action(async (folder: string, flags: OptimizeFlags) => {
    process.exitCode = await resumeCommand(folder, flags);
  });

program
  .command("show")
  .description("Prints a run's state, and calls no model.")
  .argument("<run-dir>")
  .option("--json", "as the JSON result")
  .addOption(new Option("--format <format>", "as a report").choices(REPORT_FORMATS).conflicts("json"))
  .option(...WITH_ROWS)
  .action(showCommand);

withScoringFlags(program.command("replay"))
  .description("Re-scores past winners against today's text, on fresh calls. Limits hold for each.")
  .argument("<run-dir...>")
  .option("--json", "print exactly one JSON result on standard output")
  .action(replayCommand);

program
  .command("apply")
  .description("Writes a run's best candidate into its targets. On a conflict it writes nothing.")
  .argument("<run-dir>")
  .option("--candidate <id>", "another candidate than the best")
  .action(applyCommand);

program
  .command("targets")
  .description("Lists this folder's likely prompts, each with its task and last result. Calls no model.")
  .option("--json", "print exactly one JSON result on standard output")
  .action(async (flags: { json?: boolean }) => (await import("./targetsCommand")).targetsCommand(flags));

program
  .command("clear-replies")
  .description("Deletes the model replies kept in this folder, so that every call is made afresh.")
  .action(async () => print(await new KeptReplies(process.cwd()).clear()));

withColumnFlags(program.command("rows"))
  .description("Prints a dataset as it was read, as a JSON array of rows.")
  .argument("<file>")
  .action(async (file: string, flags: ColumnFlags) => {
    const { rows, warnings } = await loadRows(process.cwd(), file, {
      input: flags.inputColumn,
      expected: flags.expectedColumn,
    });
    for (const warning of warnings) tell(`Warning: ${warning}`);
    printJson(rows.map(({ value }) => value));
  });

// A reader that has left, such as `head`, must not end a run that is being paid for.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}

function reportFailure(error: unknown): number {
  // Commander has already printed its help, its version or its complaint.
  const fromCommander = error instanceof CommanderError;
  if (fromCommander && error.exitCode === 0) return EXIT_CODES.finished;
  const flags = error instanceof Problem && error.flags ? ` Or give ${error.flags}.` : "";
  if (!fromCommander)
    tell(error instanceof Problem ? `error: ${error.message}${flags}` : String((error as Error).stack));
  if (process.argv.includes("--json") && !(error instanceof OutputLost)) {
    const result = jsonResult(EMPTY_STATE, {
      status: "failed",
      stopReason: "error",
      error: messageOf(error) + flags,
    });
    printJson(result);
  }
  return EXIT_CODES[fromCommander ? "input" : error instanceof Problem ? error.kind : "system"];
}
