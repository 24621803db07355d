import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { setMaxListeners } from "node:events";
import type { CallContext } from "../ledger/calls";
import type { Components } from "../record/events";
import type { Row } from "../record/row";
import { Recorder, type RecorderOptions } from "../recording/recorder";
import { isRecord, parsedJson } from "../text/json";
import { failedCommand, readCommandOutput, resultIn, withinRange } from "./commandOutput";
import { ProgramCaller, type Ran } from "./programs/programCaller";
import { reportIn } from "./programs/report";
import { answerFrom, withReport } from "./programs/results";
import { requestJson, type Call, type Command } from "./protocol";
import type { Answer, Answerer, Graded, Scorer } from "./scorer";
import { endProcessTree, IS_WINDOWS, MOST_OUTPUT_MEGABYTES, type ShellResult } from "./shell";

/** The keys by which a line is known for the result. */
type Keys = readonly [string, ...string[]];

/** Scores or answers with programs that stay alive. Each takes one line of JSON at a time, so it needs no ids or threads. */
export class WorkerEvaluator implements Scorer, Answerer {
  private readonly idle: Worker[] = [];
  private readonly caller: ProgramCaller;

  constructor(
    private readonly command: Command,
    readonly range?: [number, number],
    private readonly recording?: RecorderOptions,
  ) {
    this.caller = new ProgramCaller("The worker", recording !== undefined);
  }

  async evaluate(components: Components, row: Row, context: CallContext, answer?: Answer): Promise<Graded> {
    const ran = await this.ask({ components, row, answer }, ["score"], context);
    const { stdout, stderr, failure } = ran;
    const outcome = failure
      ? failedCommand(failure, stdout, stderr)
      : readCommandOutput(stdout, stderr, "The worker").outcome;
    return withReport(withinRange(outcome, this.range), ran);
  }

  async answer(components: Components, row: Row, context: CallContext): Promise<Answer> {
    return answerFrom(await this.ask({ components, row }, ["output", "toolCalls"], context), false);
  }

  close(): void {
    for (const worker of this.idle.splice(0)) worker.close();
  }

  private ask(call: Call, keys: Keys, context: CallContext): Promise<Ran> {
    return this.caller.call(context, async () => {
      const worker = await this.freeWorker();
      const ask = (signal: AbortSignal): ReturnType<Worker["ask"]> =>
        worker.ask(requestJson(call, context), keys, signal);
      try {
        context.signal.throwIfAborted();
        const printed = await (worker.recorder?.during(context, ask) ?? ask(context.signal));
        context.signal.throwIfAborted();
        return { ...printed, report: reportIn(resultIn(printed.stdout)) };
      } finally {
        this.idle.push(worker);
      }
    });
  }

  private async freeWorker(): Promise<Worker> {
    const waiting = this.idle.pop();
    if (waiting?.isAlive) return waiting;
    return new Worker(this.command, this.recording && (await Recorder.open(this.recording)));
  }
}

class Worker {
  isAlive = true;
  private readonly child: ChildProcessWithoutNullStreams;
  private printed = { stdout: "", stderr: "" };
  /** How much of the standard output is known to hold no result. */
  private searched = 0;
  private keys: readonly string[] = [];
  private finish?: (failure?: string, exitCode?: number) => void;

  constructor(
    private readonly command: Command,
    readonly recorder?: Recorder,
  ) {
    // Python holds back what it prints into a pipe, and then both sides wait for ever.
    const env = { ...command.env, ...recorder?.env, PYTHONUNBUFFERED: "1" };
    this.child = spawn(command.command, { shell: true, cwd: command.folder, env, detached: !IS_WINDOWS });
    for (const name of ["stdout", "stderr"] as const)
      this.child[name].setEncoding("utf8").on("data", (text: string) => this.hear(name, text));
    // Its end is reported below, with the reason.
    this.child.stdin.on("error", () => undefined);
    this.child.on("error", (error) => this.fail(`The worker did not start: ${error.message}.`));
    this.child.on("exit", this.end);
    this.child.on("close", (code, signal) =>
      this.fail(`The worker ended (${signal ?? `code ${code ?? 0}`}).`, code ?? undefined),
    );
    process.on("exit", this.end);
  }

  readonly end = (): void => {
    if (this.isAlive && this.child.pid !== undefined) endProcessTree(this.child.pid);
    this.isAlive = false;
    process.off("exit", this.end);
  };

  /** A process that has left its group can't be ended, and its hold on the output would keep ours alive. */
  close(): void {
    this.end();
    this.recorder?.close();
    for (const stream of [this.child.stdout, this.child.stderr]) stream.destroy();
  }

  ask(request: string, keys: Keys, signal: AbortSignal): Promise<Omit<ShellResult, "seconds">> {
    const { timeoutSeconds } = this.command;
    const stop = (): void => this.fail("It was stopped.");
    const timer = setTimeout(
      () =>
        this.fail(
          `The worker gave no line with ${keys[0] === "score" ? "a" : "an"} "${keys[0]}" within ${timeoutSeconds} s.`,
        ),
      timeoutSeconds * 1000,
    );
    setMaxListeners(0, signal, process);
    signal.addEventListener("abort", stop);
    this.forget();
    this.keys = keys;
    this.child.stdin.write(`${request}\n`);
    return new Promise((resolve) => {
      this.finish = (failure, exitCode) => {
        this.finish = undefined;
        clearTimeout(timer);
        signal.removeEventListener("abort", stop);
        resolve({ ...this.printed, failure, exitCode });
      };
    });
  }

  private hear(stream: "stdout" | "stderr", text: string): void {
    if (!this.finish) return;
    this.printed[stream] += text;
    if (this.printed[stream].length > MOST_OUTPUT_MEGABYTES * 1e6) {
      this.fail(`The worker printed more than ${MOST_OUTPUT_MEGABYTES} MB.`);
      return;
    }
    if (stream !== "stdout" || !text.includes("\n")) return;
    for (const line of this.printed.stdout.slice(this.searched).split("\n").slice(0, -1)) {
      this.searched += line.length + 1;
      if (!isResult(line, this.keys)) continue;
      this.printed.stdout = this.printed.stdout.slice(0, this.searched);
      this.finish();
      return;
    }
  }

  private forget(): void {
    this.printed = { stdout: "", stderr: "" };
    this.searched = 0;
  }

  private fail(cause: string, exitCode?: number): void {
    this.close();
    this.finish?.(cause, exitCode);
  }
}

/** Python writes a score that is no number as NaN, which is not JSON. */
function isResult(line: string, keys: readonly string[]): boolean {
  const value = line.startsWith("{") && parsedJson(line.replace(/-?Infinity|NaN/g, "null"));
  // A line of a structured log may have an "error" too. Taken for the result, it would shift every later score by a row.
  return isRecord(value) && (keys.some((key) => key in value) || Object.keys(value).join() === "error");
}
