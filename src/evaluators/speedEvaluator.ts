import type { CallContext } from "../ledger/calls";
import { sameText } from "../record/components";
import type { Components, Outcome } from "../record/events";
import type { Row } from "../record/row";
import { clip } from "../text/clip";
import { failedCommand, plain } from "./commandOutput";
import { runCommand, type PlacedCommand } from "./runCommand";
import { RowFailed, type Scorer } from "./scorer";
import type { ShellResult } from "./shell";

/** A candidate is ended once it has clearly lost, so that an endless loop costs little. */
const PATIENCE = { times: 3, seconds: 5 };
const SHOWN_CHARACTERS = 300;

/** How many times as fast as the seed a candidate runs, or 0 if it prints anything else. */
export class SpeedEvaluator implements Scorer {
  readonly isSpeed = true;

  constructor(
    private readonly command: PlacedCommand,
    private readonly seed: Components,
  ) {}

  async evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome> {
    const reservation = await context.meter.reserve("evaluator", undefined);
    try {
      // The seed is timed anew in every call, so that a busy machine slows both alike.
      const original = await this.runSeed(row, context);
      const timeoutSeconds = Math.min(
        this.command.timeoutSeconds,
        Math.ceil(original.seconds * PATIENCE.times + PATIENCE.seconds),
      );
      const candidate = await runCommand({ ...this.command, timeoutSeconds }, { components, row }, context);
      const fault = faultOf(candidate, original);
      if (fault === undefined) return timed(candidate.seconds, original.seconds);
      if (sameText(this.seed, components))
        throw new RowFailed(`Two runs of the unchanged program differ, so none can be checked. ${fault}`);
      return { status: "scored", score: 0, diagnostics: { Error: fault } };
    } finally {
      reservation.settle({ cost: null });
    }
  }

  private async runSeed(row: Row, context: CallContext): Promise<ShellResult> {
    const result = await runCommand(this.command, { components: this.seed, row }, context);
    const { failure, stdout, stderr } = result;
    if (failure)
      throw new RowFailed(`The unchanged program fails. ${failedCommand(failure, stdout, stderr).error}`);
    if (plain(stdout) === "")
      throw new RowFailed("The program prints nothing, so a version that does nothing would pass.");
    return result;
  }
}

/** Never quotes the right output, which a model would be tempted to print without working it out. */
function faultOf({ failure, stdout, stderr }: ShellResult, original: ShellResult): string | undefined {
  if (failure) return failedCommand(failure, stdout, stderr).error;
  const printed = plain(stdout).split("\n");
  const right = plain(original.stdout).split("\n");
  const at = printed.findIndex((line, index) => line !== right[index]);
  if (at >= 0)
    return `Line ${at + 1} of the output is not the original's: ${JSON.stringify(clip(printed[at] ?? "", SHOWN_CHARACTERS))}`;
  return printed.length < right.length
    ? `The output ends after ${printed.length} of the original's ${right.length} lines.`
    : undefined;
}

function timed(seconds: number, original: number): Outcome {
  const feedback = `The output is right. It took ${seconds.toFixed(3)} s, and the original ${original.toFixed(3)} s. Faster scores higher.`;
  return { status: "scored", score: original / seconds, diagnostics: { feedback } };
}
