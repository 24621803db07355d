import type OpenAI from "openai";
import { APIError } from "openai";
import { estimateTokenCount } from "tokenx";
import type { CallContext, Forecast } from "../ledger/calls";
import { Failure } from "../ledger/failure";
import { Caller, type Billed } from "../ledger/retries";
import { Problem } from "../problem";
import type { Spend } from "../record/events";
import {
  PROBE,
  RequestRefused,
  type CallOptions,
  type ChatModel,
  type Message,
  type ModelRole,
  type Reply,
} from "./chatModel";
import { clientFor, type Endpoint } from "./client";
import { CutPrompts, estimatedTokensIn, type CountTokens } from "./cutPrompts";
import { errorOf, failureOf } from "./failures";
import { RequestParameters, SILENCE_SECONDS, type Generation, type RequestForm } from "./parameters";
import type { Price } from "./prices";
import { asResponsesRequest, gatherResponse, readResponse } from "./responses";
import { unlessStalled } from "./stall";
import { gatherStream, type Streamed } from "./stream";
import { reportedCost } from "./usage";
import { chatMessages } from "./wireMessages";

export interface ModelOptions {
  role: ModelRole;
  /** How messages name it, such as `The task model (provider/name)`. */
  who: string;
  endpoint: Endpoint;
  model: string;
  generation: Generation;
  price: Price | undefined;
}

const TOKENS_AROUND_A_MESSAGE = 16;
/** The lowest cap that the Responses API takes. */
const FEW_TOKENS = 16;

/** A model behind an OpenAI-compatible endpoint. */
export class CompatibleModel implements ChatModel {
  private readonly client: OpenAI;
  private readonly caller: Caller;
  private readonly parameters: RequestParameters;
  private readonly cutPrompts: CutPrompts;
  private readonly changesTold = new Set<string>();
  private hasAnswered = false;

  constructor(private readonly options: ModelOptions) {
    const { role, who, endpoint, generation, price } = options;
    this.client = clientFor(endpoint);
    this.caller = new Caller(role, who);
    this.parameters = new RequestParameters(generation, endpoint.provider.name === "anthropic");
    this.cutPrompts = new CutPrompts(!price?.({ input: 1, output: 1 }));
  }

  async complete(
    messages: readonly Message[],
    context: CallContext,
    options: CallOptions = {},
  ): Promise<Reply> {
    const { usage, text, cutOff, toolCalls } = await this.ask(messages, context, options);
    await this.requireWholePrompt(messages, usage?.prompt_tokens ?? 0, (others) =>
      this.ask(others, context, {
        ...options,
        sampling: { ...options.sampling, max_tokens: FEW_TOKENS },
      }).then(
        (reply) => reply.usage?.prompt_tokens ?? undefined,
        (error: unknown) => {
          if (!(error instanceof RequestRefused)) throw error;
          return undefined;
        },
      ),
    );
    return { text, cutOff, ...(toolCalls && { toolCalls }) };
  }

  private async requireWholePrompt(
    messages: readonly Message[],
    counted: number,
    count: CountTokens,
  ): Promise<void> {
    if (!(await this.cutPrompts.wasCut(messages, counted, count))) return;
    const message = `${this.options.who} read only ${counted} tokens of a longer request. Raise its context length, which in Ollama is OLLAMA_CONTEXT_LENGTH.`;
    // A reflection can be asked for more briefly. A score of part of a prompt would be false.
    throw this.options.role === "reflection"
      ? new RequestRefused(message, true)
      : new Problem("system", message, { action: "chooseModels" });
  }

  /** Asks again for as long as a refusal shows how the request must change. */
  private async ask(
    messages: readonly Message[],
    context: CallContext,
    options: CallOptions,
  ): Promise<Streamed> {
    for (;;) {
      const form = this.parameters.for(options);
      try {
        const sending = (sent: readonly Message[]) => async (): Promise<Billed<Streamed>> => {
          const result = await this.send(sent, form, context.signal);
          this.hasAnswered = true;
          return { result, spend: this.spendOf(result, sent) };
        };
        const probe = { forecast: this.forecastOf(PROBE, form), send: sending(PROBE) };
        return await this.caller.call(context, this.forecastOf(messages, form), sending(messages), probe);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const mayAdapt = ["bad-request", "missing"].includes(error.kind);
        const change = mayAdapt && this.parameters.adaptTo(error.message, form, options);
        if (!change) throw this.errorFor(error);
        if (!this.changesTold.has(change)) context.warn(`${this.options.who} ${change}.`);
        this.changesTold.add(change);
      }
    }
  }

  private errorFor(failure: Failure): Error {
    const { who, endpoint } = this.options;
    // The parameters are the same in every request, so after one answer they can't be at fault.
    const blamed =
      failure.kind === "bad-request" && !this.hasAnswered && this.parameters.blamedBy(failure.message);
    if (!blamed) return errorOf(failure, who, endpoint);
    return new Problem("input", `${who} refused its parameter ${blamed}: ${failure.message}`, {
      action: "editSetting",
      path: ["gepa.tasks"],
    });
  }

  private forecastOf(messages: readonly Message[], { body, cap }: RequestForm): Forecast {
    const { price } = this.options;
    if (!price) return undefined;
    if (price({ input: 1, output: 1 }) === 0) return 0;
    const calls = messages.map(({ toolCalls }) => toolCalls);
    const besides = [body.response_format, body.tools, ...calls].flatMap((one) =>
      one ? JSON.stringify(one) : [],
    );
    // No tokenizer makes more than one token of a byte.
    const input = [...messages.map(({ content }) => content), ...besides].reduce(
      (sum, text) => sum + Buffer.byteLength(text) + TOKENS_AROUND_A_MESSAGE,
      0,
    );
    // To llama.cpp, a cap of -1 is none.
    return cap && cap > 0
      ? price({ input, output: cap * (Number(body.n) || 1) })
      : (output) => price({ input, output });
  }

  /** Streamed where it may be: Node's fetch gives up on a server that takes five minutes to send its headers. */
  private send(messages: readonly Message[], form: RequestForm, stop: AbortSignal): Promise<Streamed> {
    const { model, endpoint, generation } = this.options;
    const { api, body } = form;
    const seconds = Math.min(
      generation.timeoutSeconds ?? SILENCE_SECONDS,
      body.stream ? Infinity : SILENCE_SECONDS,
    );
    const [path, request] =
      api === "chat"
        ? ["/chat/completions", { ...body, messages: chatMessages(messages) }]
        : ["/responses", asResponsesRequest(form, messages)];
    return unlessStalled(seconds, stop, async (signal, onLife) => {
      const { data, response } = await this.client
        .post<AsyncIterable<unknown>>(path, { body: { ...request, model }, stream: true, signal })
        .withResponse();
      if (!response.headers.get("content-type")?.includes("application/json"))
        return api === "chat" ? gatherStream(data, onLife) : gatherResponse(data, onLife);
      // Some servers answer whole though they were asked to stream, and OpenRouter may send an error with status 200.
      const whole = (await response.json()) as { error?: object };
      if (whole.error) throw new APIError(undefined, whole.error, undefined, response.headers);
      return api === "chat" ? gatherStream([whole], onLife) : readResponse(whole);
    }).catch((error: unknown) => {
      throw failureOf(error, endpoint);
    });
  }

  private spendOf({ generated, usage }: Streamed, messages: readonly Message[]): Spend {
    const input = usage?.prompt_tokens ?? estimatedTokensIn(messages);
    // Gemini bills its thinking, and counts it only in the total.
    const counted = Math.max(usage?.completion_tokens ?? 0, (usage?.total_tokens ?? 0) - input);
    const output = typeof usage?.completion_tokens === "number" ? counted : estimateTokenCount(generated);
    const cached = usage?.prompt_tokens_details?.cached_tokens ?? 0;
    return {
      cost: reportedCost(usage) ?? this.options.price?.({ input, cached, output }) ?? null,
      inputTokens: input,
      outputTokens: output,
    };
  }
}
