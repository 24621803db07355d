import type { Message } from "../models/chatModel";
import { isRecord, parsedJson } from "../text/json";

/** A logged exchange: what the model was sent, and the turn that it answered with, if that was logged too. */
export interface Conversation {
  turns: Message[];
  answer?: Message;
}

const ROLES: Record<string, Message["role"] | undefined> = {
  system: "system",
  developer: "developer",
  user: "user",
  human: "user",
  assistant: "assistant",
  gpt: "assistant",
  ai: "assistant",
  tool: "tool",
};

type Item = Record<string, unknown>;

/**
 * Reads a list of turns, or its JSON text, as OpenAI's two APIs, Anthropic's or ShareGPT write them.
 * Undefined for any other value.
 */
export function conversationIn(value: unknown): Conversation | undefined {
  const items = typeof value === "string" && /^\s*\[\s*\{/.test(value) ? parsedJson(value) : value;
  if (!Array.isArray(items) || !items.every(isRecord)) return undefined;
  const turns: Message[] = [];
  for (const item of items) {
    const read = turnsOf(item);
    if (!read) return undefined;
    // The Responses API lists each call by itself, and they belong to one turn.
    const before = turns.at(-1);
    if (item.type === "function_call" && before?.role === "assistant")
      before.toolCalls = [...(before.toolCalls ?? []), ...(read[0]?.toolCalls ?? [])];
    else turns.push(...read);
  }
  if (turns.length === 0) return undefined;
  return turns.at(-1)?.role === "assistant" ? { answer: turns.pop(), turns } : { turns };
}

/** For people and models to read. It leaves out the system turn, which a candidate replaces. */
export function transcriptOf({ turns }: Conversation): string {
  const shown = isSystemTurn(turns[0]) ? turns.slice(1) : turns;
  const [only, second] = shown;
  if (only?.role === "user" && !second) return textOfTurn(only);
  return shown.map((turn) => `[${turn.role}] ${textOfTurn(turn)}`).join("\n");
}

/** Its words, or else its tool calls as JSON, in the form that the `toolCall` check takes. */
export function answerOf({ answer }: Conversation): string | undefined {
  if (!answer?.toolCalls) return answer?.content;
  const calls = answer.toolCalls.map((call) => ({
    name: call.name,
    arguments: parsedJson(call.arguments) ?? call.arguments,
  }));
  return JSON.stringify(calls.length === 1 ? calls[0] : calls);
}

export function isSystemTurn(turn: Message | undefined): boolean {
  return turn?.role === "system" || turn?.role === "developer";
}

export function textOfTurn({ content, parts = [], toolCalls = [] }: Message): string {
  const others = parts.flatMap(({ type }) => (type === "text" ? [] : `(${type.replace(/_url$/, "")})`));
  const calls = toolCalls.map((call) => `(calls ${call.name} with ${call.arguments})`);
  return [content, ...others, ...calls].filter(Boolean).join(" ");
}

function turnsOf(item: Item): Message[] | undefined {
  if (item.type === "reasoning") return [];
  if (item.type === "function_call")
    return [{ role: "assistant", content: "", toolCalls: [callOf(item.call_id, item.name, item.arguments)] }];
  if (item.type === "function_call_output") return [resultOf(item.call_id, item.output)];

  const [name, content = null] = "from" in item ? [item.from, item.value] : [item.role, item.content];
  const role = typeof name === "string" && Object.hasOwn(ROLES, name) ? ROLES[name] : undefined;
  const blocks = Array.isArray(content) ? content.filter(isRecord) : [];
  const ofType = (type: string): Item[] => blocks.filter((block) => block.type === type);
  const toolCalls = [
    ...(Array.isArray(item.tool_calls) ? item.tool_calls : []).filter(isRecord).map((call) => {
      const called = isRecord(call.function) ? call.function : call;
      return callOf(call.id, called.name, called.arguments ?? called.args);
    }),
    ...ofType("tool_use").map((block) => callOf(block.id, block.name, block.input)),
  ];
  if (!role || (content === null && toolCalls.length === 0)) return undefined;

  const results = ofType("tool_result").map((block) => resultOf(block.tool_use_id, block.content));
  const parts = blocks.flatMap((block) => partOf(block) ?? []);
  const turn: Message = {
    role,
    content: Array.isArray(content) && blocks.length > 0 ? wordsIn(parts) : textOf(content),
    ...(parts.length > 0 && { parts }),
    ...(toolCalls.length > 0 && { toolCalls }),
    ...(typeof item.tool_call_id === "string" && { toolCallId: item.tool_call_id }),
    ...(typeof item.name === "string" && { name: item.name }),
  };
  return results.length > 0 && parts.length === 0 ? results : [...results, turn];
}

type Part = NonNullable<Message["parts"]>[number];

/** In the form of OpenAI's chat API. Undefined for a block that is no content. */
function partOf(block: Item): Part | undefined {
  const { type, source, image_url: image, detail } = block;
  switch (type) {
    case "text":
    case "input_text":
    case "output_text":
      return { type: "text", text: textOf(block.text) };
    case "image_url":
    case "input_image":
      return { type: "image_url", image_url: isRecord(image) ? image : { url: image, detail } };
    case "image": {
      const { url, media_type: kind, data } = isRecord(source) ? source : {};
      return { type: "image_url", image_url: { url: url ?? `data:${textOf(kind)};base64,${textOf(data)}` } };
    }
    case "tool_use":
    case "tool_result":
    case "thinking":
    case "redacted_thinking":
      return undefined;
    default:
      return typeof type === "string" ? { ...block, type } : { type: "text", text: textOf(block) };
  }
}

function callOf(id: unknown, name: unknown, given: unknown): NonNullable<Message["toolCalls"]>[number] {
  return { id: textOf(id), name: textOf(name), arguments: textOf(given ?? {}) };
}

function resultOf(id: unknown, content: unknown): Message {
  const parts = Array.isArray(content) ? content.filter(isRecord).flatMap((one) => partOf(one) ?? []) : [];
  return {
    role: "tool",
    toolCallId: textOf(id),
    content: parts.length > 0 ? wordsIn(parts) : textOf(content),
  };
}

function wordsIn(parts: readonly Part[]): string {
  return parts.flatMap(({ type, text }) => (type === "text" ? textOf(text) : [])).join("\n");
}

function textOf(value: unknown): string {
  return typeof value === "string"
    ? value
    : value === undefined || value === null
      ? ""
      : JSON.stringify(value);
}
