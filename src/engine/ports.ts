import type { Components, Outcome, Role, Spend } from "./events";
import type { Row } from "./row";

/** Scores a candidate on a row. A failed row is an outcome; only a failed system throws. */
export interface Evaluator {
  readonly range?: [lowest: number, highest: number];
  evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome>;
}

export interface Proposer {
  /** Writes a component's first text from the objective alone. */
  draft(component: string, context: CallContext): Promise<Reflection>;
  revise(revision: Revision, context: CallContext): Promise<Reflection>;
}

export interface Revision {
  parent: Components;
  component: string;
  traces: readonly Trace[];
  /** Why the previous proposal could not be used, if it could not. */
  lastRefusal?: string;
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

export type Proposal = { text: string } | { refusal: string };

export interface CallContext {
  iteration: number;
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
