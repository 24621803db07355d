import type { Components, Outcome } from "../engine/events";
import type { CallContext, Evaluator } from "../engine/ports";
import type { Row } from "../engine/row";
import { failedCommand, readCommandOutput } from "./commandOutput";
import { runOnCandidate, type Command } from "./protocol";

export interface CommandOptions extends Command {
  range?: [number, number];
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
      const { stdout, stderr, failure } = await runOnCandidate(this.options, components, row, context);
      context.signal.throwIfAborted();
      if (failure) return failedCommand(failure, stdout, stderr);
      const read = readCommandOutput(stdout, stderr);
      cost = read.cost;
      return this.withinRange(read.outcome);
    } finally {
      reservation.settle({ cost });
    }
  }

  private withinRange(outcome: Outcome): Outcome {
    if (outcome.status === "failed" || !this.range) return outcome;
    const [lowest, highest] = this.range;
    if (outcome.score >= lowest && outcome.score <= highest) return outcome;
    const error = `The score ${outcome.score} is outside the evaluator's range, ${lowest} to ${highest}.`;
    return { status: "failed", error, diagnostics: outcome.diagnostics };
  }
}
