import type { CallContext } from "../ledger/calls";
import type { Components } from "../record/events";
import type { Row } from "../record/row";
import { runOnCandidate, type Command } from "./protocol";
import type { ShellResult } from "./shell";
import type { WorkspaceCopies } from "./workspaceCopies";

export interface PlacedCommand extends Command {
  copies?: WorkspaceCopies;
}

/** Runs it in a copy of the workspace if it has copies, and else in the workspace itself. */
export async function runCommand(
  options: PlacedCommand,
  components: Components,
  row: Row,
  context: CallContext,
): Promise<ShellResult> {
  const inCopy = async (folder: string): Promise<ShellResult> => {
    // Python tells a stale cache by size and whole seconds, which two candidates may share.
    const env = { ...options.env, PWD: folder, PYTHONDONTWRITEBYTECODE: "1" };
    const { stdout, stderr, ...rest } = await runOnCandidate(
      { ...options, folder, env },
      components,
      row,
      context,
    );
    return { ...rest, stdout: stdout.replaceAll(folder, "."), stderr: stderr.replaceAll(folder, ".") };
  };
  const result = await (options.copies?.with(components, inCopy) ??
    runOnCandidate(options, components, row, context));
  context.signal.throwIfAborted();
  return result;
}
