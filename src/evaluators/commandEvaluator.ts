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
import { countingSubtests } from "./pythonSubtests";
import { runCommand, type PlacedCommand } from "./runCommand";
import { RowFailed, type Answer, type Answerer, type Scored, type Scorer } from "./scorer";
import type { ShellResult } from "./shell";
import { shareOfTestsPassed } from "./testSummary";

export interface CommandOptions extends PlacedCommand {
  range?: [number, number];
}

/** Scores a candidate with the user's shell command. */
export class CommandEvaluator implements Scorer {
  readonly range?: [number, number];
  readonly revisions: string[];

  constructor(private readonly options: CommandOptions) {
    this.range = options.range;
    this.revisions = options.copies ? ["tests.2"] : [];
  }

  /** A score that the command printed stands. What Python's runners printed may lack the subtests that passed. */
  stillGives(_: Row, { score, diagnostics: { tests } }: Scored): Promise<boolean> {
    if (tests === undefined || score === 1) return Promise.resolve(true);
    const isPython = /^Ran \d+ tests? in |\.py\b/m.test(tests);
    return Promise.resolve(!isPython && shareOfTestsPassed(tests, 1) === score);
  }

  async evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome> {
    const reservation = await context.meter.reserve("evaluator", undefined);
    let cost: number | null = null;
    try {
      const { copies, env } = this.options;
      const run = (given: NodeJS.ProcessEnv): Promise<ShellResult> =>
        runCommand({ ...this.options, env: given }, components, row, context);
      const { stdout, stderr, failure, exitCode } = await (copies ? countingSubtests(env, run) : run(env));
      const read = failure
        ? { outcome: failedCommand(failure, stdout, stderr), cost }
        : readCommandOutput(stdout, stderr);
      cost = read.cost;
      // A project's own tests print no score, and exit with an error when one fails.
      const mayBeTests = copies && read.outcome.status === "failed" && (!failure || exitCode !== undefined);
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
