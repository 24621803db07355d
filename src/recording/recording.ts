import { setMaxListeners } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { addAbortSignal } from "node:stream";
import { buffer } from "node:stream/consumers";
import { estimateTokenCount } from "tokenx";
import type { CallContext } from "../ledger/calls";
import { CRASH_STATUSES, Failure } from "../ledger/failure";
import type { ToolCall } from "../models/chatModel";
import { errorOf, kindOf, rootMessage, waitOf } from "../models/failures";
import { NoCredit } from "../problem";
import { clip } from "../text/clip";
import { isRecord, parsedJson } from "../text/json";
import { Transcript, type RecordedStep } from "./transcript";
import {
  capOf,
  passedOn,
  swapped,
  withoutKeys,
  type Onward,
  type RecorderOptions,
  type Sdk,
} from "./upstream";
import { APIS, replyIn, turnsIn, type Api } from "./wire";

export interface Recorded {
  steps: RecordedStep[];
  toolCalls: ToolCall[];
  /** Of the calls that have a price. */
  cost: number;
  isPriced: boolean;
  tokens: number;
  /** The provider was down or limited, and the program did not get past that. */
  unserved?: Failure;
}

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  bytes: Buffer;
}

/** What a provider answered. With no status, it could not be reached or the program hung up. */
interface Relayed {
  status?: number;
  body: string;
  retryAfter?: string;
  wasDropped?: boolean;
}

const SHOWN_ERROR = 600;
/** `fetch` has already undone these. */
const UNDONE = ["content-encoding", "content-length", "transfer-encoding", "connection", "keep-alive"];

/** The model calls of one run of a program. Each is reserved in the budget, passed on, and noted as a step. */
export class Recording {
  /** Aborts when the program must stop. */
  readonly signal: AbortSignal;
  private readonly halt = new AbortController();
  private readonly ended = new AbortController();
  private readonly transcript = new Transcript();
  private readonly passing: Promise<void>[] = [];
  /** By request, until the same request is served. */
  private readonly unserved = new Map<string, Failure>();
  private readonly used = { cost: 0, isPriced: true, tokens: 0 };

  constructor(
    private readonly options: RecorderOptions,
    private readonly context: CallContext,
  ) {
    this.signal = AbortSignal.any([context.signal, this.halt.signal]);
    // A program may make many calls at once.
    setMaxListeners(0, this.ended.signal);
  }

  pass(sdk: Sdk, route: string, request: IncomingMessage, response: ServerResponse): void {
    const pass = async (): Promise<void> => {
      const bytes = await buffer(addAbortSignal(this.ended.signal, request)).catch(() => undefined);
      if (!bytes) return;
      const api = APIS.find((one) => route.replace(/^\/(?:v1\/)?|\/?(?:\?.*)?$/g, "") === one);
      const body = api && request.method === "POST" ? parsedJson(bytes.toString()) : undefined;
      const own = passedOn(this.options.addresses[sdk], route, request.headers);
      if (api && isRecord(body)) await this.record(sdk, api, body, own, { request, response, bytes });
      else await this.relay(own, { request, response, bytes });
    };
    this.passing.push(
      pass().catch((error: unknown) => {
        this.halt.abort(error);
        response.destroy();
      }),
    );
  }

  /** Drops the requests that the program has left behind, and waits until each is accounted for. */
  async end(): Promise<void> {
    this.ended.abort();
    await Promise.all(this.passing);
  }

  /** Throws if the provider refused the key or has no credit, which no later call would get past. */
  result(): Recorded {
    const { swap } = this.options;
    const failures = [...this.unserved.values()];
    const lasting = failures.find(({ mayPass }) => !mayPass);
    if (lasting && swap) throw errorOf(lasting, `The task model (${swap.model})`, swap.endpoint);
    if (lasting)
      throw new NoCredit(`The program's provider refused its key, or has no credit: ${lasting.message}`);
    const { steps, toolCalls } = this.transcript;
    return { steps, toolCalls, ...this.used, unserved: failures[0] };
  }

  private async record(
    sdk: Sdk,
    api: Api,
    asked: Record<string, unknown>,
    own: Onward,
    exchange: Exchange,
  ): Promise<void> {
    const { swap, priceOf } = this.options;
    const onward = swap ? swapped(swap, api, asked, exchange.request.headers) : own;
    const sent = onward.body ?? asked;
    const [model, turns] = [typeof sent.model === "string" ? sent.model : undefined, turnsIn(sent)];
    const price = swap ? swap.price : await priceOf(sdk, model ?? "");
    const input = estimateTokenCount(turns.join("\n"));
    const reservation = await this.context.meter.reserve(
      "task",
      price && ((replyTokens) => price({ input, output: Math.min(replyTokens, capOf(sent)) })),
    );
    if (this.ended.signal.aborted) {
      reservation.release();
      return;
    }
    const finish = this.transcript.begin(model, turns);
    const relayed = await this.relay(onward, exchange);
    const { status, body, wasDropped } = relayed;
    const key = JSON.stringify([turns.length, turns.at(-1)]);
    if (status === undefined || status >= 300) {
      if (wasDropped) reservation.abandon();
      else reservation.release();
      const message = clip(status === undefined ? body : `status ${status}. ${body}`, SHOWN_ERROR);
      finish(message);
      const failure = providersFaultIn(relayed, message);
      if (failure) this.unserved.set(key, failure);
      return;
    }
    const reply = await replyIn(api, body).catch((error: unknown) => rootMessage(error));
    if (typeof reply === "string") {
      const message = clip(withoutKeys(reply, onward), SHOWN_ERROR);
      finish(message);
      reservation.abandon();
      if (/overloaded|rate.?limit/i.test(message)) this.unserved.set(key, new Failure("transient", message));
      return;
    }
    finish(reply);
    this.unserved.delete(key);
    const tokens = reply.tokens ?? { input, output: estimateTokenCount(reply.generated) };
    const cost = reply.cost ?? price?.(tokens) ?? null;
    this.used.cost += cost ?? 0;
    this.used.isPriced &&= cost !== null;
    this.used.tokens += tokens.input + tokens.output;
    reservation.settle({ cost, inputTokens: tokens.input, outputTokens: tokens.output });
  }

  /** Hands the program the provider's answer as it comes. It never throws. */
  private async relay(onward: Onward, { request: { method }, response, bytes }: Exchange): Promise<Relayed> {
    const hungUp = new AbortController();
    response.on("close", () => hungUp.abort());
    const signal = AbortSignal.any([hungUp.signal, this.ended.signal]);
    const body = onward.body
      ? JSON.stringify(onward.body)
      : bytes.length > 0
        ? new Uint8Array(bytes)
        : undefined;
    const pieces: Uint8Array[] = [];
    let status: number | undefined;
    try {
      // A redirect would carry the key to an address that nobody named.
      const answer = await fetch(onward.url, {
        method,
        headers: onward.headers,
        body,
        signal,
        redirect: "manual",
      });
      answer.headers.forEach((value, name) => UNDONE.includes(name) || response.setHeader(name, value));
      if (!answer.ok) {
        const text = withoutKeys(await answer.text(), onward);
        response.writeHead(answer.status).end(text);
        return {
          status: answer.status,
          body: text,
          retryAfter: answer.headers.get("retry-after") ?? undefined,
        };
      }
      response.writeHead((status = answer.status));
      for await (const piece of answer.body ?? []) {
        pieces.push(piece);
        response.write(piece);
      }
      response.end();
    } catch (error) {
      if (status === undefined) {
        const cause = signal.aborted
          ? "The program did not wait for the reply."
          : `${new URL(onward.url).origin} could not be reached: ${withoutKeys(rootMessage(error), onward)}`;
        response.writeHead(502, { "content-type": "application/json" });
        response.end(JSON.stringify({ error: { message: cause } }));
        return { body: cause, wasDropped: signal.aborted };
      }
      response.destroy();
    }
    return { status, body: Buffer.concat(pieces).toString() };
  }
}

/** Undefined where the request itself may be at fault, so that it counts against the row. */
function providersFaultIn(
  { status, body, retryAfter = "", wasDropped }: Relayed,
  message: string,
): Failure | undefined {
  if (wasDropped || CRASH_STATUSES.includes(status ?? 0) || (status ?? 400) < 400) return undefined;
  const kind = status === undefined ? "transient" : kindOf(status, body);
  return ["transient", "key", "credit"].includes(kind)
    ? new Failure(kind, message, { retryAfterMs: waitOf(retryAfter) })
    : undefined;
}
