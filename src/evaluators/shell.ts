import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { plainProgramOf } from "./commandWords";

export interface ShellOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  signal: AbortSignal;
  input?: string;
}

export interface ShellResult {
  stdout: string;
  stderr: string;
  /** A sentence on how the command went wrong, if it did. */
  failure?: string;
  exitCode?: number;
  seconds: number;
}

export const MOST_OUTPUT_MEGABYTES = 10;
export const IS_WINDOWS = process.platform === "win32";

/** Runs a command in a shell. However it ends, every process of its group ends with it. */
export async function runInShell(
  command: string,
  { cwd, env, timeoutSeconds, signal, input }: ShellOptions,
): Promise<ShellResult> {
  signal.throwIfAborted();
  const child = execa(command, {
    shell: true,
    cwd,
    env,
    extendEnv: false,
    ...(input === undefined ? { stdin: "ignore" } : { input }),
    reject: false,
    maxBuffer: MOST_OUTPUT_MEGABYTES * 1e6,
    // Its own process group, since ending a shell leaves its children alive.
    detached: !IS_WINDOWS,
  });
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const endAll = (): void => {
    if (child.pid !== undefined) endProcessTree(child.pid);
  };
  // A process that has left the group can't be ended, and would hold the output open.
  const giveUp = (): void => {
    endAll();
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  };
  // Many commands may run at once.
  setMaxListeners(0, signal, process);
  for (const cause of [signal, timeout]) cause.addEventListener("abort", giveUp);
  process.on("exit", endAll);
  // A child left in the background would hold the output open.
  if (!IS_WINDOWS) child.once("exit", endAll);

  const result = await child;
  for (const cause of [signal, timeout]) cause.removeEventListener("abort", giveUp);
  process.off("exit", endAll);

  const printed = { stdout: result.stdout, stderr: result.stderr, seconds: result.durationMs / 1000 };
  if (!result.failed && !timeout.aborted) return printed;
  if (result.isMaxBuffer)
    return { ...printed, failure: `The command printed more than ${MOST_OUTPUT_MEGABYTES} MB.` };
  if (timeout.aborted)
    return { ...printed, failure: `The command was still running after ${timeoutSeconds} s.` };
  if (result.exitCode !== undefined)
    return {
      ...printed,
      exitCode: result.exitCode,
      failure: `The command exited with code ${result.exitCode}.`,
    };
  return {
    ...printed,
    failure: `The command did not finish: ${result.signal ?? result.originalMessage ?? "no reason given"}.`,
  };
}

/** The program that a command starts with, if it is plainly named and the shell can't find it. */
export async function missingProgram(
  command: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const program = plainProgramOf(command);
  if (program === undefined) return undefined;
  if (IS_WINDOWS) {
    // cmd can't be asked about its own built-in commands, so only a path is checked.
    return /[\\/]/.test(program) && !(await which(join(cwd, program), { nothrow: true }))
      ? program
      : undefined;
  }
  // dash's `command -v` takes any path that exists, be it a folder or a script that may not be run.
  const test = program.includes("/") ? '[ -f "$1" ] && [ -x "$1" ]' : 'command -v "$1"';
  const { failed } = await execa("/bin/sh", ["-c", test, "sh", program], {
    cwd,
    env,
    extendEnv: false,
    reject: false,
  });
  return failed ? program : undefined;
}

export function endProcessTree(pid: number): void {
  if (IS_WINDOWS) {
    void execa("taskkill", ["/pid", String(pid), "/t", "/f"], { reject: false });
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group has already ended.
  }
}
