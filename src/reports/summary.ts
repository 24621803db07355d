import type { StopReason } from "../engine/events";
import { bestCandidate, validationMean } from "../engine/ranking";
import type { RunState } from "../engine/state";
import { verdictOf } from "../engine/verdict";
import { costText, counted, gainText, isPercentScale, scoreText } from "./figures";

/** A run's result in one plain sentence or two. The editor and the terminal both end with it. */
export function resultSentence(state: RunState): string {
  const [seed] = state.candidates;
  const best = bestCandidate(state);
  if (state.ending?.status === "failed") return `Failed: ${state.ending.error ?? ""}`;
  if (!seed?.admitted || !best) return "No result: the run ended before the seed was scored.";

  const percent = isPercentScale(state);
  const seedScore = scoreText(validationMean(state, seed), percent);
  const { status, searchGain } = verdictOf(state);
  if (status === "no-change" && state.setup?.drafted.length)
    return `Drafted: the first draft scored ${seedScore}, and no candidate beat it.`;
  if (status === "no-change") return `No change: no candidate beat the seed, which scored ${seedScore}.`;
  const bestScore = scoreText(validationMean(state, best), percent);
  const basis = state.setup?.mode === "single-task" ? "runs" : counted(state.validationRowIds.length, "row");
  return `Unconfirmed: ${best.id} scored ${bestScore} against the seed's ${seedScore} (${gainText(searchGain, percent)}). The same ${basis} picked it as the best, so part of that may be luck.`;
}

const STOP_SENTENCES: Record<StopReason, string> = {
  budget: "The budget could not pay for another proposal.",
  iterations: "It reached its limit of iterations.",
  perfect: "The best candidate already has a perfect score.",
  "no-proposals": "Ten proposals in a row were empty, repeated or unusable.",
  user: "You stopped it.",
  error: "An error ended it.",
};

export function stopSentence(stopReason: StopReason): string {
  return STOP_SENTENCES[stopReason];
}

export function usageText({ usage }: RunState): string {
  const failed = usage.failedCalls > 0 ? ` (${usage.failedCalls} failed)` : "";
  return `${counted(usage.evaluatorCalls, "evaluator call")}${failed}, ${counted(usage.reflections, "reflection")}, ${costText(usage)}`;
}

/** What a live run is doing now. */
export function activityText({ candidates, iterations }: RunState): string {
  const iteration = iterations.at(-1);
  if (!iteration) return candidates.length ? "Scoring the seed" : "Drafting the seed";
  const parent = candidates.find(({ id }) => id === iteration.parentId);
  const parentRan = iteration.rowIds.every((rowId) => parent?.cells.has(rowId));
  const step = iteration.childId
    ? `scoring ${iteration.childId}`
    : `${parentRan ? "reflecting on" : "running"} ${iteration.parentId}`;
  return `Iteration ${iteration.number}: ${step}`;
}

/** From 0 to 1: the share used of whichever limit is nearest. */
export function budgetShare({ setup, usage, iterations }: RunState): number {
  const { maxCalls = Infinity, maxCost = Infinity, maxIterations = Infinity } = setup?.limits ?? {};
  return Math.min(
    1,
    Math.max(usage.evaluatorCalls / maxCalls, usage.knownCost / maxCost, iterations.length / maxIterations),
  );
}
