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

interface Probe {
  forecast: Forecast;
  send: () => Promise<Billed<unknown>>;
}

/** The one policy for calls that leave the process: each is reserved in the budget, and a passing fault is retried. */
export class Caller {
  private readonly slots = new PQueue();
  /** The rows that it has failed on while it answered others. They get no long wait again. */
  private readonly failingRows = new Set<string>();

  /** @param who how messages name what is called, such as `The task model (provider/name)` */
  constructor(
    private readonly role: Role,
    private readonly who: string,
  ) {}

  /**
   * `send` throws a `Failure`. So does this, when one is lasting or its retries have run out.
   * @param probe a small request of another kind, which tells an outage from a row that the server can't take
   */
  async call<T>(
    context: CallContext,
    forecast: Forecast,
    send: () => Promise<Billed<T>>,
    probe?: Probe,
  ): Promise<T> {
    // Every call in flight listens to the one signal of its run.
    setMaxListeners(0, context.signal);
    const waits = [...RETRY_WAITS_MS];
    const { row } = context;
    for (let stalls = 0, othersAnswer = false; ;) {
      try {
        return await this.slots.add(() => this.attempt(context, forecast, send));
      } catch (error) {
        if (!(error instanceof Failure) || !error.mayPass) throw error;
        const wait = waits.shift();
        const isLast = wait === undefined || (error.kind === "stalled" && ++stalls >= MOST_STALLS);
        if (row && probe && error.maybeRequest && (isLast || this.failingRows.has(row.id))) {
          if (othersAnswer) throw this.blame(row, error, context);
          // The outage may have ended just now, so the row gets one more try after the probe.
          if ((othersAnswer = await this.answers(context, probe))) continue;
        }
        othersAnswer = false;
        if (isLast) throw error;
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

  private answers(context: CallContext, { forecast, send }: Probe): Promise<boolean> {
    return this.attempt(context, forecast, send).then(
      () => true,
      (error: unknown) => {
        if (!(error instanceof Failure)) throw error;
        return false;
      },
    );
  }

  private blame(
    { id, file, line }: NonNullable<CallContext["row"]>,
    { message }: Failure,
    context: CallContext,
  ): Failure {
    this.failingRows.add(id);
    const place = file === undefined ? "this text" : `${file}, line ${line ?? "?"}`;
    context.warn(
      `${this.who} answers other requests and never ${context.sealed ? "a sealed row" : place}, which counts as failed: ${message}`,
    );
    return new Failure("bad-request", message);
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
