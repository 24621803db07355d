import type { RunEvent } from "../record/events";
import type { Controls } from "./ports";
import { Paused, type Search } from "./search";

/** @returns with `close`, which is called when the search is over and the finalist is fixed */
export function controlsOf(search: Search): Controls & { close(): void } {
  let isOpen = true;
  const steer = (event: RunEvent): boolean => {
    if (isOpen) search.emit(event);
    return isOpen;
  };
  return {
    close: () => void (isOpen = false),
    pause: () => {
      if (!search.pause && !search.record.ending) search.emit({ type: "pausing" });
      search.pause ??= new Paused();
    },
    hint: (hint) => steer({ type: "hinted", hint }),
    offer: (components) => steer({ type: "offered", components }),
    setLimits: (limits) => {
      if (isOpen) search.budget.limits = limits;
      return steer({ type: "limited", limits });
    },
  };
}
