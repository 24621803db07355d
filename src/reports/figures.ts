import type { Limits } from "../record/events";
import type { Usage } from "../record/state";
import { counted, dollars } from "../text/figures";

/** An unknown cost is never shown as zero. */
export function costText({ knownCost, unpricedCalls, uncountedCalls }: Usage): string {
  if (unpricedCalls > 0) return knownCost > 0 ? `at least ${dollars(knownCost)}` : "cost unknown";
  return uncountedCalls > 0
    ? `${dollars(knownCost)} (the evaluator's own cost is uncounted)`
    : dollars(knownCost);
}

/** Tokens that were not reported are never shown as zero. */
export function tokensText({ inputTokens, outputTokens, untalliedCalls }: Usage): string {
  if (untalliedCalls > 0 && inputTokens === 0) return "tokens unknown";
  const [input, output] = [inputTokens, outputTokens].map((count) => count.toLocaleString("en"));
  return `${untalliedCalls > 0 ? "at least " : ""}${input ?? ""} tokens in and ${output ?? ""} out`;
}

export function durationText(seconds: number): string {
  if (seconds < 90) return seconds < 1 ? "under a second" : `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Number((seconds / 3600).toPrecision(2))} h`;
}

export function limitsText({ maxCalls, maxCost, maxIterations }: Limits): string {
  const limits = [
    maxCalls && counted(maxCalls, "evaluator call"),
    maxCost && dollars(maxCost),
    maxIterations && counted(maxIterations, "iteration"),
  ];
  return limits.filter(Boolean).join(" or ");
}
