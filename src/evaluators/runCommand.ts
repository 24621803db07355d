import type { CallContext } from "../ledger/calls";
import { runOnCandidate, type Call, type Command, type CommandResult } from "./protocol";
import { NO_REPOSITORY } from "./workspace/git";
import type { Copy, WorkspaceCopies } from "./workspace/workspaceCopies";

export interface PlacedCommand extends Command {
  copies?: WorkspaceCopies;
}

/** Runs it in a clean copy of the workspace if it has copies, and else in the workspace itself. */
export async function runCommand(
  options: PlacedCommand,
  call: Call,
  context: CallContext,
): Promise<CommandResult> {
  const copy = await options.copies?.lend(call.components, call.row);
  try {
    await copy?.addGraderFiles();
    return await runIn(copy, options, call, context);
  } finally {
    copy?.giveBack();
  }
}

/** Runs it in this copy as it stands, or with none in the workspace. */
export async function runIn(
  copy: Copy | undefined,
  options: Command,
  call: Call,
  context: CallContext,
): Promise<CommandResult> {
  const folder = copy?.folder ?? options.folder;
  // Python tells a stale cache by size and whole seconds, which two candidates may share.
  const inCopy = { ...NO_REPOSITORY, PWD: folder, PYTHONDONTWRITEBYTECODE: "1" };
  const env = { ...options.env, ...(copy && inCopy) };
  const result = await runOnCandidate({ ...options, folder, env }, call, context);
  context.signal.throwIfAborted();
  const shown = (printed: string): string => (copy ? printed.replaceAll(folder, ".") : printed);
  return { ...result, stdout: shown(result.stdout), stderr: shown(result.stderr) };
}
