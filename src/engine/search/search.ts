import type { Ledger } from "../../ledger/ledger";
import { Scoring, type ScoringOptions } from "../../ledger/scoring";
import { sameText } from "../../record/components";
import type { Candidate, Components, StopReason } from "../../record/events";
import { candidateIn } from "../../record/lookup";
import type { Row } from "../../record/row";
import { leaderOf } from "../../record/scores";
import type { RunState, ScoredCandidate } from "../../record/state";
import type { SearchRows } from "../plan";
import type { Guard, Proposer } from "../ports";
import type { Parts } from "../settings";
import { metricOf, type Metric } from "./metric";

export interface SearchOptions extends ScoringOptions {
  proposer: Proposer;
  guard: Guard;
  parts: Parts;
  rows: SearchRows;
  randomSeed: number;
  /** By default the evaluator's own. */
  metric?: Metric;
}

/** What a search is after. All else about a search is the same for every goal. */
export interface Goal {
  /** Whether a text that gets its rows right leaves nothing to do. */
  readonly needsFailures: boolean;
  /** Whether a change is worth keeping only if it raises the score. */
  readonly needsGains: boolean;
  /** The share of its parent's length that the next proposal should keep, if the goal sets one. */
  shareToKeep(search: Search): number | undefined;
  /** Why this text could never lead, if that is plain before it is run. */
  objectionTo(search: Search, components: Components): string | undefined;
  /** Whom a challenger must keep up with, and how far behind it may be. */
  bar(search: Search): { rival: ScoredCandidate; slack: number };
  /** Whether a challenger that has run every common row takes the lead, and what to say of it after its id. */
  ruleOn(search: Search, challenger: ScoredCandidate): { leads: boolean; reason: string };
  /** Whether the leader has lost to the seed, as it may once the two are compared on more rows. */
  isLeaderBeaten(search: Search): boolean;
  /** Whether a leader is a step on from an earlier one, as `patience` counts them. */
  isProgress(search: Search, leader: ScoredCandidate, earlier: ScoredCandidate): boolean;
  /** Why there is nothing more to look for, if there isn't. */
  reasonToStop(search: Search): StopReason | undefined;
}

/** What each step of a search is given. It keeps nothing itself: all that a search knows is in the run's state. */
export class Search {
  readonly scoring: Scoring;
  readonly metric: Metric;
  private readonly validationById: Map<string, Row>;

  constructor(
    readonly ledger: Ledger,
    readonly options: Readonly<SearchOptions>,
    readonly goal: Goal,
  ) {
    this.scoring = new Scoring(ledger, options);
    this.metric = options.metric ?? metricOf(options.evaluator);
    this.validationById = new Map(options.rows.validation.map((row) => [row.id, row]));
  }

  get state(): RunState {
    return this.ledger.state;
  }

  /** The rows on which every candidate is compared. */
  get common(): Row[] {
    return this.state.validationRowIds.flatMap((id) => this.validationById.get(id) ?? []);
  }

  /** What it takes to score a challenger in full. */
  get trialCalls(): number {
    return this.common.length + this.options.rows.mustPass.length;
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

  addCandidate(iteration: number, made: Omit<Candidate, "id" | "quotes">): Candidate {
    const quotes = this.options.proposer.quotesIn?.(made.components) ?? [];
    return this.ledger.addCandidate(iteration, { ...made, ...(quotes.length > 0 && { quotes }) });
  }

  /** Why a text can't be a candidate, if it can't. */
  async objectionTo(
    iteration: number,
    components: Components,
    parent?: Candidate,
  ): Promise<string | undefined> {
    const isRepeat = this.state.candidates.some(
      (other) => other.origin !== "trial" && sameText(components, other.components),
    );
    if (isRepeat) return "The proposal repeats an earlier candidate.";
    const objection = parent && this.goal.objectionTo(this, components);
    if (objection) return objection;
    const context = this.ledger.contextFor(iteration);
    return this.scoring.inTurn(() => this.options.guard(components, parent?.components, context));
  }
}
