import type { EventOf, Outcome } from "../record/events";
import { candidateIn } from "../record/lookup";
import { isPerfect, scoreIn } from "../record/scores";
import type { RunState } from "../record/state";

/** What a search keeps of its evaluations beside their scores. */
export class Notes {
  /** For each row, how many evaluations the run had made when it was last used. */
  readonly lastUses = new Map<string, number>();
  lastFailure = "";
  /** By candidate and row, the latest outcome where it left something to learn. */
  private readonly shortfalls = new Map<string, Outcome>();

  /** @param state with the evaluation in it */
  add(state: RunState, { candidateId, rowId, outcome }: EventOf<"evaluated">): void {
    const key = `${candidateId} ${rowId}`;
    this.lastUses.set(rowId, state.usage.evaluatorCalls);
    this.shortfalls.delete(key);
    if (candidateIn(state, candidateId)?.origin !== "trial" && !isPerfect(state, scoreIn(outcome)))
      this.shortfalls.set(key, outcome);
    if (outcome.status === "failed") this.lastFailure = outcome.error;
  }

  shortfall(candidateId: string, rowId: string): Outcome | undefined {
    return this.shortfalls.get(`${candidateId} ${rowId}`);
  }
}
