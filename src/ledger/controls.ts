import type { Components, Limits, RunEvent } from "../record/events";
import { Paused } from "./endings";
import type { Ledger } from "./ledger";

/** What a user can do to a run while it goes on. */
export interface Controls {
  /** Lets the calls in flight finish, and starts no more. */
  pause(): void;
  /** These three do nothing, and return false, once the search is over. */
  setLimits(limits: Limits): boolean;
  hint(text: string): boolean;
  offer(components: Components): boolean;
}

/** Once the search is over, the finalist is fixed, and only a pause is still taken. */
export function controlsOf(ledger: Ledger): Controls & { close(): void } {
  let isOpen = true;
  const steer = (event: RunEvent): boolean => {
    if (isOpen) ledger.emit(event);
    return isOpen;
  };
  return {
    close: () => void (isOpen = false),
    pause: () => {
      if (!ledger.pause && !ledger.record.ending) ledger.emit({ type: "pausing" });
      ledger.pause ??= new Paused();
    },
    hint: (hint) => steer({ type: "hinted", hint }),
    offer: (components) => steer({ type: "offered", components }),
    setLimits: (limits) => {
      if (isOpen) ledger.budget.limits = limits;
      return steer({ type: "limited", limits });
    },
  };
}
