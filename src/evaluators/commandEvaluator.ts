import type { CallContext } from "../ledger/calls";
import type { Components, Outcome } from "../record/events";
import type { Row } from "../record/row";
import { clip } from "../text/clip";
import {
  failedCommand,
  KEPT_CHARACTERS,
  plain,
  readCommandOutput,
  readTestOutput,
  withinRange,
} from "./commandOutput";
import { runCommand, type PlacedCommand } from "./runCommand";
import { RowFailed, type Answer, type Answerer, type Scorer } from "./scorer";

export interface CommandOptions extends PlacedCommand {
  range?: [number, number];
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
      const { stdout, stderr, failure, exitCode } = await runCommand(this.options, components, row, context);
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
  constructor(private readonly options: PlacedCommand) {}

  async answer(components: Components, row: Row, context: CallContext): Promise<Answer> {
    const reservation = await context.meter.reserve("evaluator", undefined);
    try {
      const { stdout, stderr, failure } = await runCommand(this.options, components, row, context);
      if (failure) throw new RowFailed(failedCommand(failure, stdout, stderr).error);
      const log = clip(plain(stderr), KEPT_CHARACTERS);
      return { text: plain(stdout), cutOff: false, diagnostics: log ? { stderr: log } : {} };
    } finally {
      reservation.settle({ cost: null });
    }
  }
}
