import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { setMaxListeners } from "node:events";
import type { CallContext } from "../ledger/calls";
import type { Components, Outcome } from "../record/events";
import type { Row } from "../record/row";
import { isRecord, parsedJson } from "../text/json";
import { failedCommand, readCommandOutput, withinRange } from "./commandOutput";
import { requestJson, type Command } from "./protocol";
import type { Scorer } from "./scorer";
import { endProcessTree, IS_WINDOWS, MOST_OUTPUT_MEGABYTES, type ShellResult } from "./shell";

/** Scores with programs that stay alive. Each takes one line of JSON at a time, so it needs no ids or threads. */
export class WorkerEvaluator implements Scorer {
  private readonly idle: Worker[] = [];

  constructor(
    private readonly command: Command,
    readonly range?: [number, number],
  ) {}

  async evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome> {
    const reservation = await context.meter.reserve("evaluator", undefined);
    let cost: number | null = null;
    try {
      context.signal.throwIfAborted();
      const waiting = this.idle.pop();
      const worker = waiting?.isAlive ? waiting : new Worker(this.command);
      const { stdout, stderr, failure } = await worker.ask(
        requestJson(components, row, context),
        context.signal,
      );
      this.idle.push(worker);
      context.signal.throwIfAborted();
      if (failure) return failedCommand(failure, stdout, stderr);
      const read = readCommandOutput(stdout, stderr, "The worker");
      cost = read.cost;
      return withinRange(read.outcome, this.range);
    } finally {
      reservation.settle({ cost });
    }
  }

  close(): void {
    for (const worker of this.idle.splice(0)) worker.close();
  }
}

class Worker {
  isAlive = true;
  private readonly child: ChildProcessWithoutNullStreams;
  private printed = { stdout: "", stderr: "" };
  /** How much of the standard output is known to hold no result. */
  private searched = 0;
  private finish?: (failure?: string) => void;

  constructor(private readonly command: Command) {
    // Python holds back what it prints into a pipe, and then both sides wait for ever.
    const env = { ...command.env, PYTHONUNBUFFERED: "1" };
    this.child = spawn(command.command, { shell: true, cwd: command.folder, env, detached: !IS_WINDOWS });
    for (const name of ["stdout", "stderr"] as const)
      this.child[name].setEncoding("utf8").on("data", (text: string) => this.hear(name, text));
    // Its end is reported below, with the reason.
    this.child.stdin.on("error", () => undefined);
    this.child.on("error", (error) => this.fail(`The worker did not start: ${error.message}.`));
    this.child.on("exit", this.end);
    this.child.on("close", (code, signal) =>
      this.fail(`The worker ended (${signal ?? `code ${code ?? 0}`}).`),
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
    for (const stream of [this.child.stdout, this.child.stderr]) stream.destroy();
  }

  ask(request: string, signal: AbortSignal): Promise<Omit<ShellResult, "seconds">> {
    const { timeoutSeconds } = this.command;
    const stop = (): void => this.fail("It was stopped.");
    const timer = setTimeout(
      () => this.fail(`The worker gave no line with a "score" within ${timeoutSeconds} s.`),
      timeoutSeconds * 1000,
    );
    setMaxListeners(0, signal, process);
    signal.addEventListener("abort", stop);
    this.forget();
    this.child.stdin.write(`${request}\n`);
    return new Promise((resolve) => {
      this.finish = (failure) => {
        this.finish = undefined;
        clearTimeout(timer);
        signal.removeEventListener("abort", stop);
        resolve({ ...this.printed, failure });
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
      if (!isResult(line)) continue;
      this.printed.stdout = this.printed.stdout.slice(0, this.searched);
      this.finish();
      return;
    }
  }

  private forget(): void {
    this.printed = { stdout: "", stderr: "" };
    this.searched = 0;
  }

  private fail(cause: string): void {
    this.close();
    this.finish?.(cause);
  }
}

/** Python writes a score that is no number as NaN, which is not JSON. */
function isResult(line: string): boolean {
  const value = line.startsWith("{") && parsedJson(line.replace(/-?Infinity|NaN/g, "null"));
  // A line of a structured log may have an "error" too. Taken for the result, it would shift every later score by a row.
  return isRecord(value) && ("score" in value || Object.keys(value).join() === "error");
}
