import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import type { Role, Spend } from "../record/events";
import type { CallContext, Forecast } from "./calls";
import { Failure } from "./failure";

const RETRY_WAITS_MS = [200, 400, 800, 1600, 3200, 5000, 8000, 10_000, 15_000];
const LONGEST_WAIT_MS = 120_000;
const MOST_STALLS = 2;

export interface Billed<T> {
  result: T;
  spend: Spend;
}

/** The one policy for calls that leave the process: each is reserved in the budget, and a passing fault is retried. */
export class Caller {
  private readonly slots = new PQueue();

  /** @param who how messages name what is called, such as `The task model (provider/name)` */
  constructor(
    private readonly role: Role,
    private readonly who: string,
  ) {}

  /** `send` throws a `Failure`. So does this, when one is lasting or its retries have run out. */
  async call<T>(context: CallContext, forecast: Forecast, send: () => Promise<Billed<T>>): Promise<T> {
    // Every call in flight listens to the one signal of its run.
    setMaxListeners(0, context.signal);
    const waits = [...RETRY_WAITS_MS];
    for (let stalls = 0; ;) {
      try {
        return await this.slots.add(() => this.attempt(context, forecast, send));
      } catch (error) {
        if (!(error instanceof Failure) || !error.mayPass) throw error;
        const wait = waits.shift();
        if (wait === undefined || (error.kind === "stalled" && ++stalls >= MOST_STALLS)) throw error;
        // As when a day's quota is used up: every try that is left would come too soon.
        if ((error.retryAfterMs ?? 0) > (waits.length + 1) * LONGEST_WAIT_MS) throw error;
        context.warn(`${this.who} failed, and is tried again after a wait: ${error.message}`);
        const waitMs = Math.min(error.retryAfterMs ?? wait, LONGEST_WAIT_MS);
        await sleep(waitMs, undefined, { signal: context.signal }).catch(() =>
          context.signal.throwIfAborted(),
        );
      }
    }
  }

  /** A fault halves the calls that may be in flight, and each round of answers allows one more. */
  private async attempt<T>(
    { meter, signal }: CallContext,
    forecast: Forecast,
    send: () => Promise<Billed<T>>,
  ): Promise<T> {
    const reservation = await meter.reserve(this.role, forecast);
    if (signal.aborted) reservation.release();
    signal.throwIfAborted();

    const { result, spend } = await send().catch((error: unknown) => {
      const failure = error instanceof Failure ? error : undefined;
      if (failure?.spend) reservation.settle(failure.spend);
      else if (failure?.maybeBilled || signal.aborted) reservation.abandon();
      else reservation.release();
      if (failure?.mayPass) this.slots.concurrency = Math.max(1, this.slots.pending / 2);
      signal.throwIfAborted();
      throw error;
    });
    this.slots.concurrency += 1 / this.slots.concurrency;
    reservation.settle(spend);
    return result;
  }
}
