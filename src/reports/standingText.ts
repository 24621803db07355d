import { sameText } from "../record/components";
import type { Components } from "../record/events";
import { candidateIn } from "../record/lookup";
import { leaderOf } from "../record/scores";
import type { RunState } from "../record/state";
import type { Standing } from "../tasks/run/standing";
import { activityText } from "./summary";
import { resultInShort, resultSentence } from "./verdictText";

/** What is so today, which a journal can't tell. */
export interface Today {
  isLive?: boolean;
  /** Only a staged result has one. */
  standing?: Standing;
}

export function todayInShort(state: RunState, { isLive, standing }: Today): string {
  if (isLive) return "running";
  return standing?.status === "stale" ? "stale" : resultInShort(state);
}

/** A run's result, where it has one that still holds. */
export function todaySentence(state: RunState, { isLive, standing }: Today): string {
  if (isLive) return `It is running, and has no result yet. ${activityText(state)}.`;
  if (standing?.status !== "stale") return resultSentence(state);
  const cause = standing.cause.replace(/\.$/, "");
  return `Stale: ${cause}. What was measured before that may not hold now, so optimize again.`;
}

/** What is known of the text that an apply left in the files. A verdict is of the finalist alone, word for word. */
export function appliedSentence(state: RunState, id: string, written: Components, today: Today): string {
  if (!sameText(written, candidateIn(state, id)?.components ?? {}))
    return `This text is unscored: it merges ${id} with edits that the run never saw. Score it with gepa evaluate.`;
  return id === leaderOf(state)?.id
    ? todaySentence(state, today)
    : `${id} is not the finalist, so the run's verdict is not of this text.`;
}
