import type { EventOf, Outcome } from "../record/events";
import { candidateIn } from "../record/lookup";
import type { Row } from "../record/row";
import { isPerfect, scoreIn } from "../record/scores";
import type { RunState } from "../record/state";
import type { Trace } from "./calls";
import { causeOf } from "./crashes";

/** The outcomes that a reflection may be shown. The state holds only scores, which keeps it small. */
export class Notes {
  lastFailure = "";
  /** The components that the program has been seen to send. Undefined while no steps show that. */
  sent?: Set<string>;
  /** By row, and then by candidate. */
  private readonly outcomes = new Map<string, Map<string, Outcome>>();
  private readonly latest = new Map<string, Outcome>();
  private readonly bestOutputs = new Map<string, string | undefined>();

  /** @param state with the evaluation in it */
  add(state: RunState, { candidateId, rowId, outcome }: EventOf<"evaluated">): void {
    if (outcome.status === "failed" || outcome.crashed) this.lastFailure = causeOf(outcome);
    if (candidateIn(state, candidateId)?.origin === "trial") return;
    if (outcome.sent) this.sent = new Set([...(this.sent ?? []), ...outcome.sent]);
    this.outcomes.set(
      rowId,
      (this.outcomes.get(rowId) ?? new Map<string, Outcome>()).set(candidateId, outcome),
    );
    this.latest.set(rowId, outcome);
    if (isPerfect(state, scoreIn(outcome))) this.bestOutputs.set(rowId, outcome.output);
  }

  /** A candidate's latest results, on those of these rows that it has run. */
  tracesOf(candidateId: string, rows: readonly Row[]): Trace[] {
    return rows.flatMap((row) => {
      const outcome = this.outcomes.get(row.id)?.get(candidateId);
      return outcome ? { row, outcome } : [];
    });
  }

  /** Of whichever candidate ran the row last. */
  latestOn(rowId: string): Outcome | undefined {
    return this.latest.get(rowId);
  }

  /** An output that earned the top of the scale. */
  bestOutputOn(rowId: string): string | undefined {
    return this.bestOutputs.get(rowId);
  }
}
