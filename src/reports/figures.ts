import { sum } from "../record/arithmetic";
import type { Limits } from "../record/events";
import type { RunState, Usage } from "../record/state";
import { counted, dollars } from "../text/figures";

/** An unknown cost is never shown as zero, and a guess never as spent. */
export function costParts(usage: Usage): { amount: string; caveat?: string } {
  const { knownCost, unpricedCalls, uncountedCalls, lostCalls, lostCost } = usage;
  const known = knownCost > 0 ? `at least ${dollars(knownCost)}` : "cost unknown";
  if (lostCalls > 0) {
    const more = lostCost > 0 ? `may have cost ${dollars(lostCost)} more` : "may be billed too";
    return { amount: known, caveat: `${counted(lostCalls, "call")} that got no answer ${more}` };
  }
  if (unpricedCalls > 0) return { amount: known };
  const caveat = uncountedCalls > 0 ? "the evaluator's own cost is uncounted" : undefined;
  return { amount: dollars(knownCost), caveat };
}

export function costText(usage: Usage): string {
  const { amount, caveat } = costParts(usage);
  return caveat === undefined ? amount : `${amount} (${caveat})`;
}

export function reusedCalls({ reused = {} }: Pick<RunState, "reused">): number {
  return sum(Object.values(reused));
}

/** The cost, and how many calls were spared. */
export function spendText(state: Pick<RunState, "usage" | "reused">): string {
  const count = reusedCalls(state);
  return `${costText(state.usage)}${count > 0 ? `, ${counted(count, "model call")} reused` : ""}`;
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
