import { setTimeout as sleep } from "node:timers/promises";
import type OpenAI from "openai";
import { estimateTokenCount } from "tokenx";
import type { Spend } from "../engine/events";
import type { CallContext } from "../engine/ports";
import { RequestRefused, type CallOptions, type ChatModel, type Message, type Reply } from "./chatModel";
import { clientFor, type Endpoint } from "./client";
import { failureOf, problemOf, type Failure } from "./failures";
import { RequestParameters, type Generation } from "./parameters";
import type { Price } from "./prices";
import { gatherStream, type Streamed } from "./stream";

export interface ModelOptions {
  role: "task" | "reflection";
  /** How messages name it, such as `The task model (openai/gpt-5)`. */
  who: string;
  endpoint: Endpoint;
  model: string;
  generation: Generation;
  price: Price | undefined;
}

const RETRY_WAITS_MS = [500, 2000, 8000, 30_000];
const LONGEST_WAIT_MS = 120_000;
/** Reasoning models and busy local servers can be silent for minutes before their first word. */
const STALL_MS = 290_000;
/** A cost limit needs a worst case, and so a cap. It is ample because it includes reasoning. */
const OUTPUT_CAPS = { task: 4096, reflection: 16_384 };
const TOKENS_AROUND_A_MESSAGE = 16;

/** A model behind an OpenAI-compatible endpoint, metered and retried. */
export class CompatibleModel implements ChatModel {
  private readonly client: OpenAI;
  private readonly parameters = new RequestParameters();

  constructor(private readonly options: ModelOptions) {
    this.client = clientFor(options.endpoint);
  }

  async complete(
    messages: readonly Message[],
    context: CallContext,
    options: CallOptions = {},
  ): Promise<Reply> {
    const { who, endpoint } = this.options;
    const { max_tokens: maxOutputTokens = this.options.generation.maxOutputTokens, ...sampling } =
      options.sampling ?? {};
    const format = options.outputSchema && {
      type: "json_schema",
      json_schema: { name: "output", schema: options.outputSchema },
    };
    const { generation, worstCase } = this.boundsOf(
      [...messages.map(({ content }) => content), ...(format ? [JSON.stringify(format)] : [])],
      { ...this.options.generation, maxOutputTokens },
      context.meter.limitsCost,
    );
    const waits = [...RETRY_WAITS_MS];
    for (;;) {
      const sent = this.parameters.for(generation, { ...sampling, response_format: format });
      const result = await this.attempt(messages, sent, worstCase, context);
      if ("text" in result) return result;

      const adapted = result.kind === "bad-request" && this.parameters.adaptTo(result.message, sent);
      if (adapted) {
        if (adapted.isNew) context.warn(`${who} refuses ${adapted.parameter}, so it is no longer sent.`);
        continue;
      }
      if (result.kind === "bad-request" || result.kind === "too-long") {
        throw new RequestRefused(`${who} refused the request: ${result.message}`, result.kind === "too-long");
      }
      const wait = waits.shift();
      if (result.kind !== "transient" || wait === undefined) throw problemOf(result, who, endpoint);
      const waitMs = Math.min(result.retryAfterMs ?? wait, LONGEST_WAIT_MS);
      context.warn(`${who} failed, and is tried again after a wait: ${result.message}`);
      await sleep(waitMs, undefined, { signal: context.signal }).catch(() => context.signal.throwIfAborted());
    }
  }

  private boundsOf(
    texts: readonly string[],
    generation: Generation,
    limitsCost: boolean,
  ): { generation: Generation; worstCase?: number } {
    const { price, role } = this.options;
    if (price?.({ input: 1, output: 1 }) === 0) return { generation, worstCase: 0 };
    if (!price || !limitsCost) return { generation };
    const output = generation.maxOutputTokens ?? OUTPUT_CAPS[role];
    // No tokenizer makes more than one token of a byte.
    const input = texts.reduce(
      (sum, content) => sum + Buffer.byteLength(content) + TOKENS_AROUND_A_MESSAGE,
      0,
    );
    return { generation: { ...generation, maxOutputTokens: output }, worstCase: price({ input, output }) };
  }

  private async attempt(
    messages: readonly Message[],
    parameters: Record<string, unknown>,
    worstCase: number | undefined,
    context: CallContext,
  ): Promise<Reply | Failure> {
    const reservation = await context.meter.reserve(this.options.role, worstCase);
    if (context.signal.aborted) reservation.release();
    context.signal.throwIfAborted();

    let streamed: Streamed;
    try {
      streamed = await this.send(messages, parameters, context.signal);
    } catch (error) {
      const failure = failureOf(error, this.options.endpoint);
      if (failure.maybeBilled || context.signal.aborted) reservation.abandon();
      else reservation.release();
      context.signal.throwIfAborted();
      return failure;
    }
    const estimate = estimateTokenCount(messages.map(({ content }) => content).join("\n"));
    reservation.settle(this.spendOf(streamed, estimate));
    if (estimate > 2000 && (streamed.usage?.prompt_tokens ?? estimate) < 0.6 * estimate) {
      context.warn(`${this.options.who} read only part of a long request. Raise its context length.`);
    }
    return { text: streamed.text, cutOff: streamed.cutOff };
  }

  /** Always streamed: Node's fetch gives up on a server that takes five minutes to send its headers. */
  private async send(
    messages: readonly Message[],
    parameters: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<Streamed> {
    const stall = new AbortController();
    const timer = setTimeout(
      () => stall.abort(new Error(`it was silent for ${STALL_MS / 1000} seconds`)),
      STALL_MS,
    );
    try {
      const chunks = await this.client.chat.completions.create(
        { ...parameters, model: this.options.model, messages: [...messages], stream: true },
        { signal: AbortSignal.any([signal, stall.signal]) },
      );
      return await gatherStream(chunks, () => timer.refresh());
    } catch (error) {
      throw stall.signal.aborted ? stall.signal.reason : error;
    } finally {
      clearTimeout(timer);
    }
  }

  private spendOf({ generated, usage }: Streamed, estimatedInput: number): Spend {
    const input = usage?.prompt_tokens ?? estimatedInput;
    const output = usage?.completion_tokens ?? estimateTokenCount(generated);
    const cached = usage?.prompt_tokens_details?.cached_tokens ?? 0;
    return {
      cost: usage?.cost ?? this.options.price?.({ input, cached, output }) ?? null,
      inputTokens: input,
      outputTokens: output,
    };
  }
}
