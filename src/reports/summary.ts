import type { StopReason } from "../record/events";
import { isMix, type RunState } from "../record/state";
import { counted } from "../text/figures";
import { comparingText } from "./compare/lookText";
import { costText, spendText, tokensText } from "./figures";
import { versionName } from "./names";

const STOP_SENTENCES: Record<StopReason, string> = {
  budget: "The budget could not pay for another proposal.",
  iterations: "It reached its limit of iterations.",
  time: "It reached its limit of time.",
  score: "It reached the target score.",
  patience: "It went too many iterations without an improvement.",
  perfect: "The search has no example left that is less than perfect.",
  "no-proposals": "One proposal after another was cut off, empty, repeated or unusable.",
  shortest: "Even small cuts lost too much, so it went no shorter.",
  scored: "It only scored the mix, and searched nothing.",
  compared: "It only compared two versions, and searched nothing.",
  user: "You stopped it.",
  paused: "You paused it.",
  outage: "It is paused, and can be resumed.",
  interrupted: "It was interrupted, and can be resumed.",
  error: "An error ended it.",
};

export function stopSentence(stopReason: StopReason): string {
  return STOP_SENTENCES[stopReason];
}

export function usageText(state: Pick<RunState, "usage" | "reused">): string {
  const { usage } = state;
  const failed = usage.failedCalls > 0 ? ` (${usage.failedCalls} failed)` : "";
  return `${counted(usage.evaluatorCalls, "evaluator call")}${failed}, ${counted(usage.reflections, "reflection")}, ${spendText(state)}`;
}

/** A line for each model's role. */
export function spendingLines({ spending }: RunState): string[] {
  return (["task", "critic", "reflection"] as const).flatMap((role) => {
    const own = spending[role];
    return own
      ? `The ${role} model: ${counted(own.calls, "call")}, ${tokensText(own)}, ${costText(own)}.`
      : [];
  });
}

/** What a live run is doing now. */
export function activityText(state: RunState): string {
  const { candidates, iterations, isSearchOver, leaderId = "", setup, isPausing } = state;
  if (isPausing) return "Pausing, once the calls in flight are in";
  if (setup?.comparison) return comparingText(state);
  const nameOf = (id: string): string => versionName(state, id);
  const own = nameOf("c0");
  if (isSearchOver) return testingText(state, nameOf(leaderId), own, "the examples kept aside");
  if (isMix(state)) return "Scoring the mix and your prompt";
  const iteration = iterations.find(({ result }) => !result) ?? iterations.at(-1);
  if (!iteration && candidates.at(-1)?.origin === "examples")
    return "Trying some of your examples in the prompt";
  if (!iteration) return candidates.length ? `Scoring ${own}` : "Writing a first draft";
  const step = iteration.childId
    ? `trying ${nameOf(iteration.childId)}`
    : `${iteration.rowIds.length > 0 ? "reflecting on" : "running"} ${nameOf(iteration.parentId)}`;
  return `Iteration ${iteration.number}: ${step}`;
}

/** The editor and the command line each have their own words for the two sides and the rows. */
export function testingText({ setup }: RunState, finalist: string, own: string, sealed: string): string {
  const sides = setup?.move
    ? `${finalist} on ${setup.move.to} against ${own} on ${setup.move.from},`
    : `${finalist} against ${own}`;
  return `Testing ${sides} on ${setup?.basis === "sealed" ? sealed : "fresh runs"}`;
}

/** From 0 to 1: the share used of whichever limit is nearest. */
export function budgetShare({ setup, usage, iterations }: RunState): number {
  const { maxCalls = Infinity, maxCost = Infinity, maxIterations = Infinity } = setup?.limits ?? {};
  return Math.min(
    1,
    Math.max(usage.evaluatorCalls / maxCalls, usage.knownCost / maxCost, iterations.length / maxIterations),
  );
}

/** Rounded down, so that 100% means that nothing is left. */
export function budgetPercent(state: RunState): string {
  return `${Math.floor(100 * budgetShare(state))}%`;
}
