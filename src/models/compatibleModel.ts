import type OpenAI from "openai";
import { APIError } from "openai";
import { estimateTokenCount } from "tokenx";
import type { CallContext } from "../ledger/calls";
import { Failure } from "../ledger/failure";
import { Caller } from "../ledger/retries";
import type { Spend } from "../record/events";
import type { CallOptions, ChatModel, Message, ModelRole, Reply } from "./chatModel";
import { clientFor, type Endpoint } from "./client";
import { errorOf, failureOf } from "./failures";
import { RequestParameters, SILENCE_SECONDS, type Generation } from "./parameters";
import type { Price } from "./prices";
import { unlessStalled } from "./stall";
import { gatherStream, type Streamed } from "./stream";

export interface ModelOptions {
  role: ModelRole;
  /** How messages name it, such as `The task model (openai/gpt-5)`. */
  who: string;
  endpoint: Endpoint;
  model: string;
  generation: Generation;
  price: Price | undefined;
}

/** A cost limit needs a worst case, and so a cap. It is ample because it includes reasoning. */
const OUTPUT_CAPS = { task: 4096, critic: 4096, reflection: 16_384 };
const TOKENS_AROUND_A_MESSAGE = 16;

/** A model behind an OpenAI-compatible endpoint. */
export class CompatibleModel implements ChatModel {
  private readonly client: OpenAI;
  private readonly caller: Caller;
  private readonly parameters = new RequestParameters();

  constructor(private readonly options: ModelOptions) {
    this.client = clientFor(options.endpoint);
    this.caller = new Caller(options.role, options.who);
  }

  async complete(
    messages: readonly Message[],
    context: CallContext,
    options: CallOptions = {},
  ): Promise<Reply> {
    const { who, endpoint } = this.options;
    const { max_tokens: maxOutputTokens = this.options.generation.maxOutputTokens, ...sampling } =
      options.sampling ?? {};
    const besides = [options.outputSchema ?? options.replyForm, options.tools].filter(Boolean);
    const { generation, worstCase } = this.boundsOf(
      [...messages.map(({ content }) => content), ...besides.map((one) => JSON.stringify(one))],
      { ...this.options.generation, maxOutputTokens },
      context.meter.limitsCost,
    );
    const estimate = estimateTokenCount(messages.map(({ content }) => content).join("\n"));
    for (;;) {
      const sent = this.parameters.for(generation, { ...options, sampling });
      try {
        const { usage, text, cutOff, toolCalls } = await this.caller.call(context, worstCase, async () => {
          const result = await this.send(messages, sent, context.signal);
          return { result, spend: this.spendOf(result, estimate) };
        });
        if (estimate > 2000 && (usage?.prompt_tokens ?? estimate) < 0.6 * estimate)
          context.warn(`${who} read only part of a long request. Raise its context length.`);
        return { text, cutOff, ...(toolCalls && { toolCalls }) };
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const adapted = error.kind === "bad-request" && this.parameters.adaptTo(error.message, sent, options);
        if (!adapted) throw errorOf(error, who, endpoint);
        if (adapted.isNew) context.warn(`${who} ${adapted.change}.`);
      }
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

  /** Always streamed: Node's fetch gives up on a server that takes five minutes to send its headers. */
  private send(
    messages: readonly Message[],
    parameters: Record<string, unknown>,
    stop: AbortSignal,
  ): Promise<Streamed> {
    const { model, endpoint, generation } = this.options;
    return unlessStalled(generation.timeoutSeconds ?? SILENCE_SECONDS, stop, async (signal, onLife) => {
      const { data, response } = await this.client.chat.completions
        .create({ ...parameters, model, messages: [...messages], stream: true }, { signal })
        .withResponse();
      if (!response.headers.get("content-type")?.includes("application/json"))
        return gatherStream(data, onLife);
      // Some servers answer whole, and OpenRouter may send an error with status 200.
      const whole = (await response.json()) as { error?: object };
      if (whole.error) throw new APIError(undefined, whole.error, undefined, response.headers);
      return gatherStream([whole], onLife);
    }).catch((error: unknown) => {
      throw failureOf(error, endpoint);
    });
  }

  private spendOf({ generated, usage }: Streamed, estimatedInput: number): Spend {
    const input = usage?.prompt_tokens ?? estimatedInput;
    // Gemini bills its thinking, and counts it only in the total.
    const counted = Math.max(usage?.completion_tokens ?? 0, (usage?.total_tokens ?? 0) - input);
    const output = typeof usage?.completion_tokens === "number" ? counted : estimateTokenCount(generated);
    const cached = usage?.prompt_tokens_details?.cached_tokens ?? 0;
    return {
      cost: usage?.cost ?? this.options.price?.({ input, cached, output }) ?? null,
      inputTokens: input,
      outputTokens: output,
    };
  }
}
