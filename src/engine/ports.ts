import type { Components, Findings, Limits, Outcome, Proposal, Role, Spend, Verdict } from "./events";
import type { Row } from "./row";

/** Scores a candidate on a row. A failed row is an outcome; only a failed system throws. */
export interface Evaluator {
  readonly range?: [lowest: number, highest: number];
  /** A score is how many times as fast as the seed a candidate runs. */
  readonly isSpeed?: boolean;
  evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome>;
}

export interface Proposer {
  /** The kind of edit that is likeliest to help on this task, if one is known. */
  readonly favouredKind?: EditKind;
  /** Looks things up, once, unless the run already knows them. Later proposals draw on what it returns. */
  research?(
    seed: Components,
    known: Findings | undefined,
    context: CallContext,
  ): Promise<Findings | undefined>;
  /** Writes a component's first text from the objective alone. */
  draft(component: string, lastRefusal: string | undefined, context: CallContext): Promise<Reflection>;
  revise(revision: Revision, context: CallContext): Promise<Reflection>;
  /** Joins two texts that changed the same line in different ways. */
  reconcile(one: string, other: string, context: CallContext): Promise<Reflection>;
}

/** Says why a text may not be a candidate, before any evaluation is paid for. A draft has no parent. */
export type Guard = (
  components: Components,
  parent: Components | undefined,
  context: CallContext,
) => Promise<string | undefined>;

/** The verdicts that earlier runs gave against this seed on these sealed rows. */
export interface VerdictHistory {
  readonly count: number;
  earlier(seed: Components, finalist: Components): Verdict | undefined;
  /** Counts a try before its first call, so that stopping one halfway isn't free. Returns its number. */
  begin(): number;
  record(seed: Components, finalist: Components, verdict: Verdict): void;
}

/** What a user can do to a run while it goes on. */
export interface Controls {
  /** Lets the calls in flight finish, and starts no more. */
  pause(): void;
  /** These three do nothing, and return false, once the search is over. */
  setLimits(limits: Limits): boolean;
  hint(text: string): boolean;
  offer(components: Components): boolean;
}

export type EditKind = "rule" | "example" | "reorder" | "shorten" | "rethink";

export interface Revision {
  parent: Components;
  component: string;
  traces: readonly Trace[];
  /** Why the previous proposal could not be used, if it could not. */
  lastRefusal?: string;
  /** The kind of small edit to ask for. Without one, a whole rewrite is asked for. */
  kind?: EditKind;
  /** The lines that recent proposals added, to no gain. */
  rejected: readonly string[];
  /** What the user has said during the run. */
  hints?: readonly string[];
}

export interface Trace {
  row: Row;
  outcome: Outcome;
}

export interface Reflection {
  request: string;
  reply: string;
  proposal: Proposal;
}

export type { Proposal };

export interface CallContext {
  iteration: number;
  /** The row is sealed, so nothing of this call may be shown. */
  sealed?: boolean;
  signal: AbortSignal;
  meter: Meter;
  warn(message: string): void;
}

export interface Meter {
  readonly limitsCost: boolean;
  /** Waits until the call fits the budget. Without a `worstCase`, the role's dearest call so far stands in. */
  reserve(role: Role, worstCase: number | undefined): Promise<Reservation>;
}

/** Exactly one of these must be called. */
export interface Reservation {
  settle(spend: Spend): void;
  /** The request was sent and its bill never came, so it counts at its worst case. */
  abandon(): void;
  /** The request was refused or never arrived, so it cost nothing. */
  release(): void;
}
