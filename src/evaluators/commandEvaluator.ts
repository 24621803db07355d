import type { Components, Outcome } from "../engine/events";
import type { CallContext } from "../engine/ports";
import type { Row } from "../engine/row";
import { clip } from "../text/clip";
import {
  failedCommand,
  KEPT_CHARACTERS,
  plain,
  readCommandOutput,
  readTestOutput,
  withinRange,
} from "./commandOutput";
import { runOnCandidate, type Command } from "./protocol";
import { RowFailed, type Answer, type Answerer, type Scorer } from "./scorer";
import type { ShellResult } from "./shell";
import type { WorkspaceCopies } from "./workspaceCopies";

export interface CommandOptions extends Command {
  range?: [number, number];
  copies?: WorkspaceCopies;
}

/** Scores a candidate with the user's shell command. */
export class CommandEvaluator implements Scorer {
  readonly range?: [number, number];

  constructor(private readonly options: CommandOptions) {
    this.range = options.range;
  }

  async evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome> {
    const reservation = await context.meter.reserve("evaluator", undefined);
    let cost: number | null = null;
    try {
      const { stdout, stderr, failure, exitCode } = await run(this.options, components, row, context);
      const read = failure
        ? { outcome: failedCommand(failure, stdout, stderr), cost }
        : readCommandOutput(stdout, stderr);
      cost = read.cost;
      // A project's own tests print no score, and exit with an error when one fails.
      const mayBeTests =
        this.options.copies && read.outcome.status === "failed" && (!failure || exitCode !== undefined);
      if (mayBeTests) read.outcome = readTestOutput(stdout, stderr, exitCode ?? 0) ?? read.outcome;
      return withinRange(read.outcome, this.range);
    } finally {
      reservation.settle({ cost });
    }
  }
}

/** Runs the user's program in the task model's place. What it prints is the output. */
export class OutputCommand implements Answerer {
  constructor(private readonly options: CommandOptions) {}

  async answer(components: Components, row: Row, context: CallContext): Promise<Answer> {
    const reservation = await context.meter.reserve("evaluator", undefined);
    try {
      const { stdout, stderr, failure } = await run(this.options, components, row, context);
      if (failure) throw new RowFailed(failedCommand(failure, stdout, stderr).error);
      const log = clip(plain(stderr), KEPT_CHARACTERS);
      return { text: plain(stdout), cutOff: false, diagnostics: log ? { stderr: log } : {} };
    } finally {
      reservation.settle({ cost: null });
    }
  }
}

async function run(
  options: CommandOptions,
  components: Components,
  row: Row,
  context: CallContext,
): Promise<ShellResult> {
  const inCopy = async (folder: string): Promise<ShellResult> => {
    // Python tells a stale cache by size and whole seconds, which two candidates may share.
    const env = { ...options.env, PWD: folder, PYTHONDONTWRITEBYTECODE: "1" };
    const { stdout, stderr, ...rest } = await runOnCandidate(
      { ...options, folder, env },
      components,
      row,
      context,
    );
    return { ...rest, stdout: stdout.replaceAll(folder, "."), stderr: stderr.replaceAll(folder, ".") };
  };
  const result = await (options.copies?.with(components, inCopy) ??
    runOnCandidate(options, components, row, context));
  context.signal.throwIfAborted();
  return result;
}
