import type { Outcome } from "../../record/events";
import { scoreOfCrash } from "../../record/scores";
import type { RunState } from "../../record/state";
import { scoreOfFailure } from "../../record/verdict";

/** A row on which the user's program crashed counts as zero. Where all that ends scores 1, the lowest score would hide it. */
export function withCrashScored(state: RunState, outcome: Outcome | undefined): Outcome | undefined {
  if (outcome?.status !== "failed" || !outcome.crashed) return outcome;
  return {
    ...outcome,
    status: "scored",
    score: state.setup?.range?.[0] ?? scoreOfCrash(scoreOfFailure(state)),
  };
}
