import { mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CallContext } from "../ledger/calls";
import type { Components } from "../record/events";
import { NO_ROW, type Row } from "../record/row";
import type { Answer } from "./scorer";
import { MOST_OUTPUT_MEGABYTES, runInShell, type ShellResult } from "./shell";

export interface Command {
  command: string;
  timeoutSeconds: number;
  folder: string;
  env: NodeJS.ProcessEnv;
  /** The target's extension, with its dot. */
  extension: string;
}

export interface Call {
  components: Components;
  row: Row;
  /** For its standard input. */
  input?: string;
  /** What the output command made of the row, for a program that grades it. */
  answer?: Answer;
}

export interface CommandResult extends ShellResult {
  /** What it wrote to `GEPA_RESULT_FILE`. */
  result?: string;
}

/** Linux takes 128 kB in one variable, and Windows 32,767 characters. */
const MOST_VARIABLE_BYTES = process.platform === "win32" ? 30_000 : 120_000;

/** Runs a user's command on a candidate and a row. Data travels in files and variables, never in the command. */
export async function runOnCandidate(
  options: Command,
  { components, row, input, answer }: Call,
  { iteration, signal }: CallContext,
): Promise<CommandResult> {
  const { command, folder, env, extension, timeoutSeconds } = options;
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
      GEPA_RESULT_FILE: join(scratch, "result.json"),
      GEPA_OUTPUT_FILE: answer && (await saved("output.json", JSON.stringify(workIn(answer)))),
    };
    const ran = await runInShell(command, {
      cwd: folder,
      env: { ...env, ...protocol },
      timeoutSeconds,
      signal,
      input,
    });
    const written = await stat(protocol.GEPA_RESULT_FILE).catch(() => undefined);
    if (!written?.isFile()) return ran;
    if (written.size <= MOST_OUTPUT_MEGABYTES * 1e6)
      return { ...ran, result: await readFile(protocol.GEPA_RESULT_FILE, "utf8") };
    return { ...ran, failure: `The command wrote a result of more than ${MOST_OUTPUT_MEGABYTES} MB.` };
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function asVariable(text: string): string | undefined {
  return Buffer.byteLength(text) > MOST_VARIABLE_BYTES || text.includes("\0") ? undefined : text;
}

/** What a worker and an HTTP evaluator are sent, on one line. */
export function requestJson({ components, row, answer }: Call, { iteration }: CallContext): string {
  return JSON.stringify({
    candidate: Object.values(components)[0] ?? "",
    components,
    example: row.value,
    iteration,
    ...(answer && workIn(answer)),
  });
}

function workIn({ text, steps = [], seenCalls = [], toolCalls = seenCalls }: Answer): object {
  return { output: text, steps, toolCalls };
}
