import * as z from "zod";
import type { CallContext } from "../ledger/calls";
import { Outage, Problem } from "../problem";
import type { Findings, Role } from "../record/events";

export type ModelRole = Exclude<Role, "evaluator">;

export interface ChatModel {
  /** Throws `RequestRefused` when this request is at fault, and another `Problem` when any other would fail too. */
  complete(messages: readonly Message[], context: CallContext, options?: CallOptions): Promise<Reply>;
}

/** What a candidate may set beside its prompt. */
export interface CallOptions {
  /** By the names that the endpoint knows. They override the model's own settings. */
  sampling?: Readonly<Record<string, unknown>>;
  outputSchema?: object;
  /** The JSON Schema of a reply that the request also asks for in words, so that a model may go without it. */
  replyForm?: object;
  tools?: readonly Tool[];
  /** The user's program calls this API, so it is tried first, unless the model's settings name one. */
  api?: "responses";
}

export interface Tool {
  name: string;
  description?: string;
  parameters?: object;
  strict?: boolean;
}

export interface ToolCall {
  name: string;
  /** As the model wrote them, which may not be JSON. */
  arguments: string;
}

/** Answers a question with the provider's own web search. */
export type WebSearch = (question: string, context: CallContext) => Promise<Findings>;

const messageSchema = z.object({
  role: z.enum(["system", "user", "assistant"]).describe("Who speaks."),
  content: z.string().describe("The message's text."),
});
export const messagesSchema = z.array(messageSchema).min(1);

export interface Message {
  role: "system" | "developer" | "user" | "assistant" | "tool";
  /** Its words. */
  content: string;
  /** Sent in their place, where it came in parts. They have the form of OpenAI's chat API. */
  parts?: { type: string; [key: string]: unknown }[];
  toolCalls?: (ToolCall & { id: string })[];
  /** The call that a tool's turn answers. */
  toolCallId?: string;
  name?: string;
}

/** Shows that a model answers at all. OpenAI's JSON mode takes no request without that word. */
export const PROBE = [{ role: "user", content: 'Reply with the JSON {"ok": true}.' }] as const;

export interface Reply {
  /** The answer alone, without the model's reasoning. */
  text: string;
  cutOff: boolean;
  toolCalls?: ToolCall[];
}

export class RequestRefused extends Problem {
  constructor(
    message: string,
    readonly tooLong: boolean,
  ) {
    super("input", message);
  }
}

/** The model went silent, and again when asked once more. */
export class TimedOut extends Outage {}
