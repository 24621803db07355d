import * as z from "zod";
import type { Reply, ToolCall } from "./chatModel";

export interface Streamed extends Reply {
  /** All that the model wrote, reasoning included: a bill counts it all. */
  generated: string;
  usage?: z.infer<typeof usageSchema>;
}

const usageSchema = z.object({
  prompt_tokens: z.number().nullish(),
  completion_tokens: z.number().nullish(),
  total_tokens: z.number().nullish(),
  prompt_tokens_details: z.object({ cached_tokens: z.number().nullish() }).nullish(),
  cost: z.number().nonnegative().nullish().catch(undefined),
});

// Looser than OpenAI's own types, which compatible servers don't keep to.
const deltaSchema = z.object({
  content: z
    .union([z.string(), z.array(z.object({ type: z.string().optional(), text: z.string().optional() }))])
    .nullish(),
  refusal: z.string().nullish(),
  tool_calls: z
    .array(
      z.object({
        index: z.number().nullish(),
        function: z.object({ name: z.string().nullish(), arguments: z.string().nullish() }).nullish(),
      }),
    )
    .nullish(),
  reasoning: z.string().optional().catch(undefined),
  reasoning_content: z.string().optional().catch(undefined),
});
const chunkSchema = z.object({
  choices: z
    .array(
      z.object({
        delta: deltaSchema.nullish(),
        message: deltaSchema.nullish(),
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
  usage: usageSchema.nullish(),
});

/** A longer reply is a model that has run away. */
const MOST_CHARACTERS = 1_000_000;

/** Gathers a streamed completion. Throws if it breaks off, since half a reply must never be taken for a whole one. */
export async function gatherStream(
  chunks: AsyncIterable<unknown> | Iterable<unknown>,
  onChunk: () => void,
): Promise<Streamed> {
  let text = "";
  let reasoning = "";
  let finishReason = "";
  let written = "";
  const calls = new ToolCalls();
  let usage: Streamed["usage"];
  for await (const raw of chunks) {
    onChunk();
    const chunk = chunkSchema.parse(raw);
    const [choice] = chunk.choices ?? [];
    const delta = choice?.delta ?? choice?.message ?? {};
    written += calls.add(delta);
    text += textOf(delta);
    reasoning += delta.reasoning_content ?? delta.reasoning ?? "";
    finishReason = choice?.finish_reason || (choice?.message ? "stop" : finishReason);
    usage = chunk.usage ?? usage;
    if (text.length + reasoning.length + written.length > MOST_CHARACTERS) {
      finishReason = "length";
      break;
    }
  }
  if (["", "error", "abort"].includes(finishReason)) throw new Error("the reply broke off before its end");
  const reply = withoutReasoning(text);
  return {
    text: reply.text,
    cutOff: reply.cutOff || ["length", "content_filter"].includes(finishReason),
    generated: reasoning + text + written,
    ...(calls.all.length > 0 && { toolCalls: calls.all }),
    usage,
  };
}

/** A name starts a call, and its arguments follow in pieces. Some servers give every call the same index, or none. */
class ToolCalls {
  readonly all: ToolCall[] = [];
  private readonly byIndex = new Map<number, ToolCall>();

  /** Returns the text that was added. */
  add({ tool_calls: pieces }: z.infer<typeof deltaSchema>): string {
    let added = "";
    for (const { index, function: piece } of pieces ?? []) {
      if (piece?.name) {
        const call = { name: piece.name, arguments: "" };
        this.all.push(call);
        this.byIndex.set(index ?? 0, call);
      }
      const call = this.byIndex.get(index ?? 0);
      if (call) call.arguments += piece?.arguments ?? "";
      added += (piece?.name ?? "") + (piece?.arguments ?? "");
    }
    return added;
  }
}

function textOf({ content, refusal }: z.infer<typeof deltaSchema>): string {
  if (!Array.isArray(content)) return (content ?? "") + (refusal ?? "");
  return content.map(({ type = "text", text = "" }) => (type === "text" ? text : "")).join("");
}

/** Local models reason in tags before they answer. Some chat templates supply the opening tag themselves. */
function withoutReasoning(text: string): Reply {
  const opened = /^\s*<think(?:ing)?>/.test(text);
  const closing = (opened ? /<\/think(?:ing)?>/ : /^<\/think>$/m).exec(text);
  if (!closing) return opened ? { text: "", cutOff: true } : { text, cutOff: false };
  // A prompt that teaches a model to use these tags holds both of them, further in.
  if (!opened && text.slice(0, closing.index).includes("<think>")) return { text, cutOff: false };
  return { text: text.slice(closing.index + closing[0].length).trimStart(), cutOff: false };
}
