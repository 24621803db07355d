import type { EventOf } from "../record/events";
import { Paused } from "./endings";
import type { Ledger } from "./ledger";

/** New limits, a hint, or the user's own edit. */
export type Steering = EventOf<"limited" | "hinted" | "offered">;

/** What a user can do to a run while it goes on. */
export interface Controls {
  /** Lets the calls in flight finish, and starts no more. */
  pause(): void;
  /** Does nothing, and returns false, once the search is over. */
  steer(event: Steering): boolean;
}

/** Once the search is over, the finalist is fixed, and only a pause is still taken. */
export function controlsOf(ledger: Ledger): Controls & { close(): void } {
  let isOpen = true;
  return {
    close: () => void (isOpen = false),
    pause: () => {
      if (!ledger.pause && !ledger.record.ending) ledger.emit({ type: "pausing" });
      ledger.pause ??= new Paused();
    },
    steer: (event) => {
      if (!isOpen) return false;
      if (event.type === "limited") ledger.budget.limits = event.limits;
      ledger.emit(event);
      return true;
    },
  };
}
