import { messageOf, Outage } from "../problem";
import type { Ending } from "../record/events";
import type { RunState } from "../record/state";

export interface RunResult {
  state: RunState;
  ending: Ending;
  /** What made the run fail or pause, if something did. */
  error?: unknown;
}

/** The user has paused the run. */
export class Paused extends Error {}

/** The reason for aborting a run whose window is closing. */
export class Interrupted extends Error {}

/** What it means that work threw this. @param stop aborted from outside the work, if at all */
export function endingAfter(error: unknown, stop: AbortSignal): Omit<RunResult, "state"> {
  const cause: unknown = stop.aborted ? stop.reason : error;
  if (cause instanceof Outage)
    return { ending: { status: "stopped", stopReason: "outage", error: cause.message }, error: cause };
  if (cause instanceof Paused) return { ending: { status: "stopped", stopReason: "paused" } };
  if (stop.aborted)
    return {
      ending: { status: "stopped", stopReason: cause instanceof Interrupted ? "interrupted" : "user" },
    };
  return { ending: { status: "failed", stopReason: "error", error: messageOf(error) }, error };
}
