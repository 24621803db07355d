import type { Components, Outcome, Proposal, Role, Spend } from "../record/events";
import type { Row } from "../record/row";

/** Scores a candidate on a row. A failed row is an outcome; only a failed system throws. */
export interface Evaluator {
  readonly range?: [lowest: number, highest: number];
  /** A score is how many times as fast as the seed a candidate runs. */
  readonly isSpeed?: boolean;
  evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome>;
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
