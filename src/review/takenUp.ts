import type { Components } from "../record/events";
import type { RunState } from "../record/state";
import { Review } from "./review";

/** Whether today's text holds every change that a candidate made to the run's seed, whatever else was edited. */
export function isTakenUp(
  { candidates, setup }: RunState,
  candidate: Components,
  today: Components,
): boolean {
  return Object.entries(candidate).every(([name, text]) => {
    const seed = setup?.drafted.includes(name) ? "" : (candidates[0]?.components[name] ?? "");
    const live = today[name];
    if (text === seed || text === live) return true;
    if (live === undefined) return false;
    // A text that was replaced whole also lacks the lines that the candidate removed.
    const lines = new Set(live.split("\n"));
    const isRelated = text.split("\n").some((line) => line.trim() !== "" && lines.has(line));
    return isRelated && new Review(seed, text, live).openHunks.length === 0;
  });
}
