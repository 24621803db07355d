import { conversationIn, textOfTurn } from "../datasets/conversation";
import type { ToolCall } from "../models/chatModel";
import type { Tokens } from "../models/prices";
import { gatherResponse, readResponse } from "../models/responses";
import { gatherStream, type Streamed } from "../models/stream";
import { reportedCost } from "../models/usage";
import { isRecord, leavesOf, parsedJson } from "../text/json";
import { readMessage } from "./anthropicMessage";

/** The routes that ask a model for a reply: OpenAI's two, and Anthropic's. */
export const APIS = ["chat/completions", "responses", "messages"] as const;
export type Api = (typeof APIS)[number];

export interface WireReply {
  text: string;
  toolCalls: ToolCall[];
  /** All that a bill counts, for an estimate where no tokens were reported. */
  generated: string;
  tokens?: Tokens;
  cost?: number;
}

/** A request as text: its tools, its instructions, and then each of its turns. */
export function turnsIn({ tools, system, instructions, messages, input }: Record<string, unknown>): string[] {
  const given = messages ?? input ?? [];
  const items: unknown[] = [
    ...[system, instructions].flatMap((content) => (content ? { role: "system", content } : [])),
    ...(Array.isArray(given) ? (given as unknown[]) : [{ role: "user", content: given }]),
  ];
  const turns = items.flatMap((item) => {
    if (isRecord(item) && item.type === "reasoning") return [];
    const { turns: read = [], answer } = conversationIn([item]) ?? {};
    const all = answer ? [...read, answer] : read;
    return all.length > 0 ? all.map((turn) => `[${turn.role}] ${textOfTurn(turn)}`) : JSON.stringify(item);
  });
  return Array.isArray(tools) && tools.length > 0
    ? [`[tools] ${tools.map(toolText).join("\n")}`, ...turns]
    : turns;
}

/** Reads a whole reply or a stream. Throws if it broke off, or holds an error. */
export async function replyIn(api: Api, body: string): Promise<WireReply> {
  const whole = parsedJson(body);
  const events = whole === undefined ? eventsIn(body) : [whole];
  const error = events.map((event) => isRecord(event) && event.error).find(Boolean);
  if (error) throw new Error(JSON.stringify(error));
  if (api === "messages") return readMessage(events);
  const ignore = (): undefined => undefined;
  if (api === "chat/completions") return fromOpenAi(await gatherStream(events, ignore));
  return fromOpenAi(whole === undefined ? await gatherResponse(events, ignore) : readResponse(whole));
}

function fromOpenAi({ text, toolCalls = [], generated, usage }: Streamed): WireReply {
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = usage ?? {};
  const cached = usage?.prompt_tokens_details?.cached_tokens ?? 0;
  const tokens =
    typeof input === "number" && typeof output === "number"
      ? { input, cached, output: Math.max(output, (total ?? 0) - input) }
      : undefined;
  return { text, toolCalls, generated, tokens, cost: reportedCost(usage) };
}

function eventsIn(stream: string): unknown[] {
  return [...stream.matchAll(/^data:(.*)/gm)].flatMap(([, data = ""]) => parsedJson(data) ?? []);
}

/** Its words as they were written, since a description may be one of the prompts. */
function toolText(tool: unknown): string {
  const fields = isRecord(tool) && isRecord(tool.function) ? tool.function : tool;
  const name = isRecord(fields) ? (fields.name ?? fields.type) : undefined;
  const words = leavesOf(fields).filter((leaf) => typeof leaf === "string" && /\s|[^ -~]/.test(leaf));
  return [`${String(name)}:`, ...words].join(" ");
}
