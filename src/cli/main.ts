#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { loadRows } from "../datasets/loadRows";
import { EMPTY_STATE } from "../engine/state";
import { messageOf, Problem } from "../problem";
import { jsonResult } from "../reports/result";
import { applyCommand } from "./applyCommand";
import { EXIT_CODES } from "./exitCodes";
import { withColumnFlags, withOptimizeFlags, type ColumnFlags, type OptimizeFlags } from "./flags";
import { optimizeCommand } from "./optimizeCommand";
import { tell } from "./terminal";

const program = new Command("gepa")
  .description("Evolves a prompt, or any text, on your examples.")
  .version(version)
  .exitOverride();

withOptimizeFlags(program.command("optimize"))
  .description("Runs a task, named by --task or given by flags. Never edits the target.")
  .action(async (flags: OptimizeFlags) => {
    process.exitCode = await optimizeCommand(flags);
  });

program
  .command("apply")
  .description("Writes a run's best candidate into its targets. On a conflict it writes nothing.")
  .argument("<run-dir>")
  .option("--candidate <id>", "another candidate than the best")
  .action(applyCommand);

withColumnFlags(program.command("rows"))
  .description("Prints a dataset as it was read, as a JSON array of rows.")
  .argument("<file>")
  .action(async (file: string, flags: ColumnFlags) => {
    const { rows, warnings } = await loadRows(process.cwd(), file, {
      input: flags.inputColumn,
      expected: flags.expectedColumn,
    });
    for (const warning of warnings) tell(`Warning: ${warning}`);
    process.stdout.write(
      `${JSON.stringify(
        rows.map(({ value }) => value),
        undefined,
        2,
      )}\n`,
    );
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
  if (!fromCommander)
    tell(error instanceof Problem ? `error: ${error.message}` : String((error as Error).stack));
  if (process.argv.includes("--json")) {
    const result = jsonResult(EMPTY_STATE, {
      status: "failed",
      stopReason: "error",
      error: messageOf(error),
    });
    process.stdout.write(`${JSON.stringify(result, undefined, 2)}\n`);
  }
  return EXIT_CODES[fromCommander ? "input" : error instanceof Problem ? error.kind : "system"];
}
