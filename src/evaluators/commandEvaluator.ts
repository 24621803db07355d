import type { Components, Outcome } from "../engine/events";
import type { CallContext, Evaluator } from "../engine/ports";
import type { Row } from "../engine/row";
import { failedCommand, readCommandOutput, readTestOutput } from "./commandOutput";
import { runOnCandidate, type Command } from "./protocol";
import type { ShellResult } from "./shell";
import type { WorkspaceCopies } from "./workspaceCopies";

export interface CommandOptions extends Command {
  range?: [number, number];
  copies?: WorkspaceCopies;
}

/** Scores a candidate with the user's shell command. */
export class CommandEvaluator implements Evaluator {
  readonly range?: [number, number];

  constructor(private readonly options: CommandOptions) {
    this.range = options.range;
  }

  async evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome> {
    const reservation = await context.meter.reserve("evaluator", undefined);
    let cost: number | null = null;
    try {
      const { stdout, stderr, failure, exitCode } = await this.run(components, row, context);
      context.signal.throwIfAborted();
      const read = failure
        ? { outcome: failedCommand(failure, stdout, stderr), cost }
        : readCommandOutput(stdout, stderr);
      cost = read.cost;
      // A project's own tests print no score, and exit with an error when one fails.
      const mayBeTests =
        this.options.copies && read.outcome.status === "failed" && (!failure || exitCode !== undefined);
      if (mayBeTests) read.outcome = readTestOutput(stdout, stderr, exitCode ?? 0) ?? read.outcome;
      return this.withinRange(read.outcome);
    } finally {
      reservation.settle({ cost });
    }
  }

  private run(components: Components, row: Row, context: CallContext): Promise<ShellResult> {
    const { copies, env } = this.options;
    if (!copies) return runOnCandidate(this.options, components, row, context);
    return copies.with(components, async (folder) => {
      // Python tells a stale cache by size and whole seconds, which two candidates may share.
      const inCopy = { ...this.options, folder, env: { ...env, PWD: folder, PYTHONDONTWRITEBYTECODE: "1" } };
      const { stdout, stderr, ...rest } = await runOnCandidate(inCopy, components, row, context);
      return { ...rest, stdout: stdout.replaceAll(folder, "."), stderr: stderr.replaceAll(folder, ".") };
    });
  }

  private withinRange(outcome: Outcome): Outcome {
    if (outcome.status === "failed" || !this.range) return outcome;
    const [lowest, highest] = this.range;
    if (outcome.score >= lowest && outcome.score <= highest) return outcome;
    const error = `The score ${outcome.score} is outside the evaluator's range, ${lowest} to ${highest}.`;
    return { status: "failed", error, diagnostics: outcome.diagnostics };
  }
}
