import type { Components } from "../record/events";
import type { RunState } from "../record/state";
import { likeness } from "../text/sentences";
import { rangesOf } from "./hunks";
import { REWORDED } from "./pieces";
import { reopen, runTextsOf } from "./reopen";
import type { OpenHunk, Review } from "./review";

/** Whether today's text holds every change that a candidate made to the run's seed, whatever else was edited. */
export function isTakenUp(state: RunState, candidate: Components, today: Components): boolean {
  return Object.entries(candidate).every(([name, text]) => {
    const [{ seed }, live] = [runTextsOf(state, name), today[name]];
    if (text === seed || text === live) return true;
    if (live === undefined) return false;
    // A text that was replaced whole also lacks the lines that the candidate removed.
    const lines = new Set(live.split("\n"));
    const isRelated =
      text.split("\n").some((line) => line.trim() !== "" && lines.has(line)) ||
      likeness(text, live) >= REWORDED;
    if (!isRelated) return false;
    const review = reopen({ seed, candidates: [text] }, text, live);
    return review.openHunks.every((hunk) => wasEditedSince(review, hunk));
  });
}

/** What stands in a hunk's place is a rewording of its new text, more than of its old. */
function wasEditedSince({ base, proposed, live }: Review, { pieces, start, end }: OpenHunk): boolean {
  const [[removed, added], mine] = [rangesOf(pieces), live.slice(start, end)];
  const toNew = likeness(mine, proposed.slice(added.start, added.end));
  return toNew >= REWORDED && toNew > likeness(mine, base.slice(removed.start, removed.end));
}
