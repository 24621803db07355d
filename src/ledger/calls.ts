import type { Components, Metric, Outcome, Proposal, Role, Spend, Use } from "../record/events";
import type { Row } from "../record/row";

/** Scores a candidate on a row. A failed row is an outcome; only a failed system throws. */
export interface Evaluator {
  readonly range?: [lowest: number, highest: number];
  /** A score is how many times as fast as the seed a candidate runs. */
  readonly isSpeed?: boolean;
  /** How its outcomes make one score, if not by their plain mean. Each then has a tally. */
  readonly metric?: Metric;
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

export type Side = "baseline" | "finalist";

export interface CallContext {
  iteration: number;
  /** The row is sealed, so nothing of this call may be shown. */
  sealed?: boolean;
  /** Which side of the verdict it runs. The search's calls have none. */
  side?: Side;
  /** The row that the call evaluates. */
  row?: Pick<Row, "id" | "file" | "line">;
  signal: AbortSignal;
  meter: Meter;
  warn(message: string): void;
  /** Only a call that has this may be answered by a reply kept from earlier work. */
  onReuse?: (role: Role) => void;
  /** Says what running the candidate took, where the calls made here would not show that. */
  onUse?: (use: Use | undefined) => void;
}

/** It doesn't tell whether there is a limit, so that no request can depend on one. */
export interface Meter {
  /** Waits until the call fits the budget. */
  reserve(role: Role, forecast: Forecast): Promise<Reservation>;
}

/** The most that a call can cost; or, if nothing caps its reply, its cost by the reply's tokens; or undefined with no price. */
export type Forecast = number | ((replyTokens: number) => number) | undefined;

/** Exactly one of these must be called. */
export interface Reservation {
  settle(spend: Spend): void;
  /** The request was sent and its bill never came, so it counts at a fair estimate. */
  abandon(): void;
  /** The request was refused or never arrived, so it cost nothing. */
  release(): void;
}
