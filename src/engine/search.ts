import type { Ledger } from "../ledger/ledger";
import { Scoring, type ScoringOptions } from "../ledger/scoring";
import type { Candidate, Components, Outcome } from "../record/events";
import { candidateIn } from "../record/lookup";
import type { Row } from "../record/row";
import { leaderOf } from "../record/scores";
import type { RunState, ScoredCandidate } from "../record/state";
import type { Guard } from "./ports";

export interface SearchOptions extends ScoringOptions {
  guard: Guard;
}

/** Scoring as the search uses it: with its guard, its seed and its leader at hand. */
export class Search extends Scoring {
  private readonly guard: Guard;

  constructor(ledger: Ledger, options: SearchOptions) {
    super(ledger, options);
    this.guard = options.guard;
  }

  get state(): RunState {
    return this.ledger.state;
  }

  get leader(): ScoredCandidate {
    return this.current(leaderOf(this.state));
  }

  get seed(): ScoredCandidate {
    return this.current(this.state.candidates[0]);
  }

  /** The candidate with its results as they are now. */
  current(candidate: Pick<Candidate, "id"> | undefined): ScoredCandidate {
    const found = candidateIn(this.state, candidate?.id);
    if (!found) throw new Error("The run has no such candidate.");
    return found;
  }

  lastUse(row: Row): number {
    return this.ledger.notes.lastUses.get(row.id) ?? -1;
  }

  shortfall(candidate: Candidate, row: Row): Outcome | undefined {
    return this.ledger.notes.shortfall(candidate.id, row.id);
  }

  objectionTo(iteration: number, components: Components, parent?: Candidate): Promise<string | undefined> {
    return this.inTurn(() => this.guard(components, parent?.components, this.ledger.contextFor(iteration)));
  }
}
