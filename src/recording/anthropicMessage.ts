import * as z from "zod";
import type { ToolCall } from "../models/chatModel";
import type { Tokens } from "../models/prices";

const count = z.number().nullish();
const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
const blockSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
});
/** A whole message, or any event of its stream. */
const eventSchema = z.object({
  type: z.string(),
  content: z.array(blockSchema).optional(),
  usage: usageSchema.nullish(),
  message: z.object({ usage: usageSchema.nullish() }).optional(),
  index: z.number().optional(),
  content_block: blockSchema.optional(),
  delta: z.object({ text: z.string().optional(), partial_json: z.string().optional() }).optional(),
});

/** Reads a reply of Anthropic's Messages API. Throws if it broke off. */
export function readMessage(raw: readonly unknown[]): {
  text: string;
  toolCalls: ToolCall[];
  generated: string;
  tokens?: Tokens;
} {
  const events = raw.map((event) => eventSchema.parse(event));
  if (!events.some(({ type }) => type === "message" || type === "message_stop"))
    throw new Error("the reply broke off before its end");
  const blocks: (z.infer<typeof blockSchema> & { json?: string })[] = events[0]?.content ?? [];
  for (const { index = 0, content_block: begun, delta } of events) {
    const block = begun ? (blocks[index] = begun) : blocks[index];
    if (block && delta?.text) block.text = (block.text ?? "") + delta.text;
    if (block && delta?.partial_json)
      Object.assign(block, { json: (blocks[index]?.json ?? "") + delta.partial_json });
  }
  const text = blocks.flatMap((block) => (block.type === "text" ? (block.text ?? "") : [])).join("");
  const toolCalls = blocks.flatMap(({ type, name = "", json, input = {} }) =>
    type === "tool_use" ? { name, arguments: json ?? JSON.stringify(input) } : [],
  );

  // A stream's counts are running totals, so the last of each holds.
  const usages = events.flatMap(({ usage, message }) => usage ?? message?.usage ?? []);
  const last = (name: keyof z.infer<typeof usageSchema>): number =>
    usages.findLast((usage) => usage[name])?.[name] ?? 0;
  const [cached, written] = [last("cache_read_input_tokens"), last("cache_creation_input_tokens")];
  // Unlike OpenAI's, its count of input leaves out what the cache read and wrote.
  const tokens = {
    input: last("input_tokens") + cached + written,
    cached,
    written,
    output: last("output_tokens"),
  };
  const generated = text + toolCalls.map((call) => call.arguments).join("");
  return { text, toolCalls, generated, tokens: usages.length > 0 ? tokens : undefined };
}
