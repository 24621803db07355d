import type { Spend } from "../record/events";

export type FailureKind =
  "transient" | "stalled" | "too-long" | "bad-request" | "key" | "credit" | "missing" | "unusable";

/** A server gives these when one request crashes it or takes it too long, and not only when it is down. */
export const CRASH_STATUSES = [500, 502, 504];

/** A failed request, by what should happen next. */
export class Failure extends Error {
  /** Whether the provider may have done the work, and so may bill it. */
  readonly maybeBilled: boolean;
  /** Whether this very request may be what the server fails on, as with a 500 and unlike a rate limit. */
  readonly maybeRequest: boolean;
  /** What it did bill, if it said. */
  readonly spend?: Spend;
  readonly retryAfterMs?: number;

  constructor(
    readonly kind: FailureKind,
    message: string,
    more: Partial<Pick<Failure, "maybeBilled" | "maybeRequest" | "spend" | "retryAfterMs">> = {},
  ) {
    super(message);
    this.maybeBilled = more.maybeBilled ?? false;
    this.maybeRequest = more.maybeRequest ?? this.maybeBilled;
    this.spend = more.spend;
    this.retryAfterMs = more.retryAfterMs;
  }

  get mayPass(): boolean {
    return this.kind === "transient" || this.kind === "stalled";
  }
}
