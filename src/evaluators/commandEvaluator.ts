import { cellOf } from "../datasets/columns";
import type { CallContext } from "../ledger/calls";
import type { Components } from "../record/events";
import type { Row } from "../record/row";
import { Recorder, type RecorderOptions } from "../recording/recorder";

import { isRecord, parsedJson } from "../text/json";
import { failedCommand, readCommandOutput, readTestOutput, resultIn, withinRange } from "./commandOutput";
import { ProgramCaller, type Ran } from "./programs/programCaller";
import { reportIn } from "./programs/report";
import { answerFrom, withReport } from "./programs/results";
import type { Call, CommandResult } from "./protocol";
import { countingSubtests } from "./pythonSubtests";
import { runCommand, runIn, type PlacedCommand } from "./runCommand";
import type { Answer, Answerer, Graded, Scored, Scorer } from "./scorer";
import { shareOfTestsPassed } from "./testSummary";
import type { Copy } from "./workspace/workspaceCopies";

export interface CommandOptions extends PlacedCommand {
  range?: [number, number];
  recording?: RecorderOptions;
}

/** Scores a candidate with the user's shell command. After an output command, it grades that one's work. */
export class CommandEvaluator implements Scorer {
  readonly range?: [number, number];
  readonly revisions: string[];
  private readonly caller: ProgramCaller;

  constructor(private readonly options: CommandOptions) {
    this.range = options.range;
    this.revisions = options.copies ? ["tests.2"] : [];
    this.caller = new ProgramCaller("The evaluator's command", options.recording !== undefined);
  }

  /** A score that the command printed stands. What Python's runners printed may lack the subtests that passed. */
  stillGives(_: Row, { score, diagnostics: { tests } }: Scored): Promise<boolean> {
    if (tests === undefined || score === 1) return Promise.resolve(true);
    const isPython = /^Ran \d+ tests? in |\.py\b/m.test(tests);
    return Promise.resolve(!isPython && shareOfTestsPassed(tests, 1) === score);
  }

  async evaluate(components: Components, row: Row, context: CallContext, answer?: Answer): Promise<Graded> {
    const { copies } = this.options;
    const [call, worked] = [{ components, row, answer }, copies && answer?.copy];
    await worked?.addGraderFiles();
    const run = (options: PlacedCommand, given: CallContext): Promise<CommandResult> =>
      worked ? runIn(worked, options, call, given) : runCommand(options, call, given);
    const ran = await this.caller.call(context, async () => {
      const { result = "", ...printed } = await recorded(this.options, context, (options, given) =>
        copies
          ? countingSubtests(options.env, (env) => run({ ...options, env }, given))
          : run(options, given),
      );
      const written = jsonIn(result);
      const hasScore = isRecord(written) && "score" in written;
      const stdout = hasScore ? `${printed.stdout}\n${JSON.stringify(written)}` : printed.stdout;
      return { ...printed, stdout, report: reportIn(Object.assign({}, resultIn(stdout), written)) };
    });

    const { stdout, stderr, failure, exitCode } = ran;
    let outcome = failure
      ? failedCommand(failure, stdout, stderr)
      : readCommandOutput(stdout, stderr).outcome;
    // A project's own tests print no score, and exit with an error when one fails.
    const mayBeTests = copies && outcome.status === "failed" && (!failure || exitCode !== undefined);
    if (mayBeTests) outcome = readTestOutput(stdout, stderr, exitCode ?? 0) ?? outcome;
    return withReport(withinRange(outcome, this.range), ran);
  }
}

/** Runs the user's program in the task model's place. What it prints is the output, unless it writes a result. */
export class OutputCommand implements Answerer {
  private readonly caller: ProgramCaller;

  /** @param inputColumn what the program gets on its standard input */
  constructor(
    private readonly options: CommandOptions,
    private readonly inputColumn?: string,
  ) {
    this.caller = new ProgramCaller("The program", options.recording !== undefined);
  }

  async answer(components: Components, row: Row, context: CallContext): Promise<Answer> {
    const input = this.inputColumn === undefined ? undefined : cellOf(row, this.inputColumn);
    const call: Call = { components, row, input };
    let copy: Copy | undefined;
    const attempt = async (): Promise<Ran> => {
      copy?.giveBack();
      copy = undefined;
      copy = await this.options.copies?.lend(components, row);
      const { result = "", ...printed } = await recorded(this.options, context, (options, given) =>
        runIn(copy, options, call, given),
      );
      const written = jsonIn(result);
      const fault = `The file that GEPA_RESULT_FILE names holds no JSON object.`;
      return {
        ...printed,
        report: { ...reportIn(written), ...(result.trim() && !isRecord(written) && { fault }) },
      };
    };
    try {
      return { ...answerFrom(await this.caller.call(context, attempt), true), copy };
    } catch (error) {
      copy?.giveBack();
      throw error;
    }
  }
}

/** Runs a command, behind a recorder of its own if the task asks for one. */
async function recorded(
  options: CommandOptions,
  context: CallContext,
  run: (options: PlacedCommand, context: CallContext) => Promise<CommandResult>,
): Promise<CommandResult & Pick<Ran, "recorded">> {
  if (!options.recording) return run(options, context);
  const recorder = await Recorder.open(options.recording);
  try {
    const env = { ...options.env, ...recorder.env };
    return await recorder.during(context, (signal) => run({ ...options, env }, { ...context, signal }));
  } finally {
    recorder.close();
  }
}

/** Trimming also takes off the byte order mark that PowerShell writes. */
function jsonIn(file: string): unknown {
  return parsedJson(file.trim());
}
