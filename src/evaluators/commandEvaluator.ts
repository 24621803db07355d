import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Components, Outcome } from "../engine/events";
import type { CallContext, Evaluator } from "../engine/ports";
import { NO_ROW, type Row } from "../engine/row";
import { failedCommand, readCommandOutput } from "./commandOutput";
import { runInShell, type ShellResult } from "./shell";

export interface CommandOptions {
  command: string;
  timeoutSeconds: number;
  range?: [number, number];
  folder: string;
  env: NodeJS.ProcessEnv;
  /** The target's extension, with its dot. */
  extension: string;
}

/** Linux takes 128 kB in one variable, and Windows 32,767 characters. */
const MOST_VARIABLE_BYTES = process.platform === "win32" ? 30_000 : 120_000;

/** Scores a candidate with the user's shell command. Data travels in files and variables, never in the command. */
export class CommandEvaluator implements Evaluator {
  readonly range?: [number, number];

  constructor(private readonly options: CommandOptions) {
    this.range = options.range;
  }

  async evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome> {
    const reservation = await context.meter.reserve("evaluator", undefined);
    let cost: number | null = null;
    try {
      const { stdout, stderr, failure } = await this.run(components, row, context);
      context.signal.throwIfAborted();
      if (failure) return failedCommand(failure, stdout, stderr);
      const read = readCommandOutput(stdout, stderr);
      cost = read.cost;
      return this.withinRange(read.outcome);
    } finally {
      reservation.settle({ cost });
    }
  }

  private async run(
    components: Components,
    row: Row,
    { iteration, signal }: CallContext,
  ): Promise<ShellResult> {
    const { command, folder, env, extension, timeoutSeconds } = this.options;
    const candidate = Object.values(components)[0] ?? "";
    const example = row === NO_ROW ? "" : JSON.stringify(row.value);
    const scratch = await mkdtemp(join(tmpdir(), "gepa-"));
    const saved = async (name: string, text: string): Promise<string> => {
      await writeFile(join(scratch, name), text);
      return join(scratch, name);
    };
    try {
      const protocol = {
        GEPA_CANDIDATE_FILE: await saved(`candidate${extension}`, candidate),
        GEPA_CANDIDATE: asVariable(candidate),
        GEPA_EXAMPLE_FILE: await saved("example.json", example),
        GEPA_EXAMPLE: asVariable(example),
        GEPA_COMPONENTS_FILE: await saved("components.json", JSON.stringify(components)),
        GEPA_ITERATION: String(iteration),
      };
      return await runInShell(command, { cwd: folder, env: { ...env, ...protocol }, timeoutSeconds, signal });
    } finally {
      await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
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

function asVariable(text: string): string | undefined {
  return Buffer.byteLength(text) > MOST_VARIABLE_BYTES || text.includes("\0") ? undefined : text;
}
