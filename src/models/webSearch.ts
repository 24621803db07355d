import * as z from "zod";
import { Failure } from "../ledger/failure";
import { Caller } from "../ledger/retries";
import type { Findings } from "../record/events";
import type { WebSearch } from "./chatModel";
import { clientFor } from "./client";
import type { ModelOptions } from "./compatibleModel";
import { errorOf, failureOf } from "./failures";
import { SILENCE_SECONDS } from "./parameters";
import type { Tokens } from "./prices";
import { withoutReasoning } from "./reasoning";
import { unlessStalled } from "./stall";
import { reportedCost, usageSchema } from "./usage";

const MOST_SEARCHES = 5;
const OUTPUT_CAP = 8192;
/** Pages that the provider reads count as input. A cost limit reserves this much for them. */
const INPUT_ALLOWANCE = 100_000;

interface Route {
  path: string;
  keyHeader?: string;
  body: object;
  read(reply: unknown): Findings & { tokens: Tokens; cost?: number };
}

const count = z.number().catch(0);
const source = z.object({ url: z.string(), title: z.string().optional().catch(undefined) });
/** A list, less the items that are of another kind. */
const some = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(z.unknown())
    .catch([])
    .transform((items) => items.flatMap((one) => item.safeParse(one).data ?? []));

const ROUTES: Record<string, (model: string, question: string, baseUrl: string) => Route> = {
  openai: responsesRoute,
  azure: responsesRoute,
  anthropic: (model, question) => ({
    path: "/messages",
    keyHeader: "x-api-key",
    body: {
      model,
      max_tokens: OUTPUT_CAP,
      messages: [{ role: "user", content: question }],
      tools: [{ type: "web_search_20250305", name: "web_search", max_uses: MOST_SEARCHES }],
    },
    read: (reply) => {
      const { content, usage } = z
        .object({
          content: some(z.object({ text: z.string(), citations: some(source) })),
          usage: z.object({
            input_tokens: count,
            output_tokens: count,
            server_tool_use: z.object({ web_search_requests: count }).nullish(),
          }),
        })
        .parse(reply);
      const searches = usage.server_tool_use?.web_search_requests;
      return {
        text: content.map(({ text }) => text).join(""),
        sources: content.flatMap(({ citations }) => citations),
        tokens: { input: usage.input_tokens, output: usage.output_tokens, searches },
      };
    },
  }),
  gemini: (model, question, baseUrl) => ({
    path: `${baseUrl.replace(/\/openai\/?$/, "")}/models/${encodeURIComponent(model)}:generateContent`,
    keyHeader: "x-goog-api-key",
    body: {
      contents: [{ role: "user", parts: [{ text: question }] }],
      tools: [{ googleSearch: {} }],
      generationConfig: { maxOutputTokens: OUTPUT_CAP },
    },
    read: (reply) => {
      const web = z.object({ web: z.object({ uri: z.string(), title: z.string().optional() }) });
      const candidate = z.object({
        content: z.object({ parts: some(z.object({ text: z.string() })) }),
        groundingMetadata: z
          .object({ groundingChunks: some(web), webSearchQueries: some(z.string()) })
          .optional(),
      });
      const { candidates, usageMetadata: usage } = z
        .object({
          candidates: some(candidate),
          usageMetadata: z.object({
            promptTokenCount: count,
            candidatesTokenCount: count,
            thoughtsTokenCount: count,
          }),
        })
        .parse(reply);
      const { content, groundingMetadata: grounds } = candidates[0] ?? {};
      return {
        text: content?.parts.map(({ text }) => text).join("") ?? "",
        sources: grounds?.groundingChunks.map(({ web }) => ({ url: web.uri, title: web.title })) ?? [],
        tokens: {
          input: usage.promptTokenCount,
          output: usage.candidatesTokenCount + usage.thoughtsTokenCount,
          searches: grounds?.webSearchQueries.length,
        },
      };
    },
  }),
  openrouter: (model, question) => ({
    path: "/chat/completions",
    body: {
      model,
      max_tokens: OUTPUT_CAP,
      messages: [{ role: "user", content: question }],
      tools: [{ type: "openrouter:web_search" }],
    },
    read: (reply) => {
      const message = z.object({
        content: z.string(),
        annotations: some(z.object({ url_citation: source })),
      });
      const { choices, usage } = z
        .object({
          choices: some(z.object({ message })),
          usage: usageSchema,
        })
        .parse(reply);
      return {
        text: choices[0]?.message.content ?? "",
        sources: choices[0]?.message.annotations.map(({ url_citation: cited }) => cited) ?? [],
        tokens: { input: usage.prompt_tokens ?? 0, output: usage.completion_tokens ?? 0 },
        cost: reportedCost(usage),
      };
    },
  }),
};

export const SEARCHING_PROVIDERS = [...Object.keys(ROUTES), "claude-code"];

/** Undefined if the provider has no search tool of its own. */
export function webSearchOf({ role, who, endpoint, model, price }: ModelOptions): WebSearch | undefined {
  const { name, baseUrl } = endpoint.provider;
  const routeTo = Object.hasOwn(ROUTES, name) ? ROUTES[name] : undefined;
  if (!routeTo) return undefined;
  const worstCase = price?.({ input: INPUT_ALLOWANCE, output: OUTPUT_CAP, searches: MOST_SEARCHES });
  return async (question, context) => {
    const route = routeTo(model, question, baseUrl);
    const client = clientFor(endpoint, route.keyHeader);
    try {
      return await new Caller(role, who).call(context, worstCase, async () => {
        const { text, sources, tokens, cost } = await unlessStalled(
          SILENCE_SECONDS,
          context.signal,
          async (signal) => route.read(await client.post(route.path, { body: route.body, signal })),
        ).catch((error: unknown) => {
          throw failureOf(error, endpoint);
        });
        return {
          result: {
            text: withoutReasoning({ text, cutOff: false }).text,
            sources: [...new Map(sources.map((one) => [one.url, one])).values()],
          },
          spend: {
            cost: cost ?? price?.(tokens) ?? null,
            inputTokens: tokens.input,
            outputTokens: tokens.output,
          },
        };
      });
    } catch (error) {
      throw error instanceof Failure ? errorOf(error, who, endpoint) : error;
    }
  };
}

function responsesRoute(model: string, question: string): Route {
  return {
    path: "/responses",
    body: {
      model,
      input: question,
      store: false,
      tools: [{ type: "web_search" }],
      max_tool_calls: MOST_SEARCHES,
      max_output_tokens: OUTPUT_CAP,
    },
    read: (reply) => {
      const part = z.object({ text: z.string(), annotations: some(source) });
      const { output, usage } = z
        .object({
          output: some(z.object({ type: z.string(), content: some(part) })),
          usage: z.object({ input_tokens: count, output_tokens: count }),
        })
        .parse(reply);
      const parts = output.flatMap(({ type, content }) => (type === "message" ? content : []));
      const searches = output.filter(({ type }) => type === "web_search_call").length;
      return {
        text: parts.map(({ text }) => text).join(""),
        sources: parts.flatMap(({ annotations }) => annotations),
        tokens: { input: usage.input_tokens, output: usage.output_tokens, searches },
      };
    },
  };
}
