import type { Spend } from "../record/events";

export type FailureKind =
  "transient" | "stalled" | "too-long" | "bad-request" | "key" | "credit" | "missing" | "unusable";

/** A failed request, by what should happen next. */
export class Failure extends Error {
  /** Whether the provider may have done the work, and so may bill it. */
  readonly maybeBilled: boolean;
  /** What it did bill, if it said. */
  readonly spend?: Spend;
  readonly retryAfterMs?: number;

  constructor(
    readonly kind: FailureKind,
    message: string,
    more: Partial<Pick<Failure, "maybeBilled" | "spend" | "retryAfterMs">> = {},
  ) {
    super(message);
    this.maybeBilled = more.maybeBilled ?? false;
    this.spend = more.spend;
    this.retryAfterMs = more.retryAfterMs;
  }

  get mayPass(): boolean {
    return this.kind === "transient" || this.kind === "stalled";
  }
}
