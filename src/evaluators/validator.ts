import type { CallContext } from "../ledger/calls";
import { Problem } from "../problem";
import type { Components } from "../record/events";
import { NO_ROW } from "../record/row";
import { clip } from "../text/clip";
import { plain } from "./commandOutput";
import { runOnCandidate, type Command } from "./protocol";

const REASON_LENGTH = 1500;
/** What a shell returns for a program that it can't run or can't find. */
const CANNOT_RUN = [126, 127];

/** Why the user's validator rejects a candidate, if it does. A crash or a hang rejects it too. */
export async function objectionOf(
  validator: Command,
  components: Components,
  context: CallContext,
): Promise<string | undefined> {
  const {
    stdout,
    stderr,
    failure,
    exitCode = 0,
  } = await runOnCandidate(validator, { components, row: NO_ROW }, context);
  context.signal.throwIfAborted();
  if (failure === undefined) return undefined;
  const reason = clip(
    [exitCode === 1 ? "" : failure, plain(stdout), plain(stderr)].filter(Boolean).join("\n"),
    REASON_LENGTH,
  );
  if (CANNOT_RUN.includes(exitCode))
    throw new Problem("system", `The validator can't run. ${reason}`, {
      action: "editSetting",
      path: ["gepa.tasks"],
    });
  return `The validator rejected the proposal${reason ? `: ${reason}` : "."}`;
}
