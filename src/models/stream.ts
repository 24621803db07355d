import * as z from "zod";
import { parsedJson } from "../text/json";
import type { Reply, ToolCall } from "./chatModel";
import { withoutReasoning } from "./reasoning";
import { usageSchema, type Usage } from "./usage";

export interface Streamed extends Reply {
  /** All that the model wrote, reasoning included: a bill counts it all. */
  generated: string;
  usage?: Usage;
}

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
        id: z.string().nullish().catch(undefined),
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
        index: z.number().nullish(),
        delta: deltaSchema.nullish(),
        message: deltaSchema.nullish(),
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
  usage: usageSchema.nullish(),
});

/** A longer reply is a model that has run away. */
export const MOST_CHARACTERS = 1_000_000;

/** Gathers a streamed completion. Throws if it breaks off, since half a reply must never be taken for a whole one. */
export async function gatherStream(
  chunks: AsyncIterable<unknown> | Iterable<unknown>,
  onProgress: () => void,
): Promise<Streamed> {
  let text = "";
  let reasoning = "";
  let finishReason = "";
  let written = "";
  const calls = new ToolCalls();
  let usage: Streamed["usage"];
  for await (const raw of chunks) {
    const chunk = chunkSchema.parse(raw);
    // With the parameter `n` there are several answers, and the first is scored.
    const choice = chunk.choices?.find(({ index }) => !index);
    const delta = choice?.delta ?? choice?.message ?? {};
    const added = [
      calls.add(delta),
      textOf(delta),
      delta.reasoning_content ?? delta.reasoning ?? "",
    ] as const;
    written += added[0];
    text += added[1];
    reasoning += added[2];
    // Empty pieces may come for ever.
    if (added.some((piece) => piece.trim() !== "")) onProgress();
    finishReason = choice?.finish_reason || (choice?.message ? "stop" : finishReason);
    usage = chunk.usage ?? usage;
    if (text.length + reasoning.length + written.length > MOST_CHARACTERS) {
      finishReason = "length";
      break;
    }
  }
  if (["", "error", "abort"].includes(finishReason)) throw new Error("the reply broke off before its end");
  return {
    ...withoutReasoning({
      text,
      cutOff: ["length", "model_length", "content_filter"].includes(finishReason),
    }),
    generated: reasoning + text + written,
    ...(calls.all.length > 0 && { toolCalls: calls.all }),
    usage,
  };
}

/** A call's arguments come in pieces. Some servers give every call the same index, or none, and some repeat its id and name in each piece. */
class ToolCalls {
  readonly all: ToolCall[] = [];
  private readonly byIndex = new Map<number, ToolCall>();
  private readonly byId = new Map<string, ToolCall>();

  /** Returns the text that was added. */
  add({ tool_calls: pieces }: z.infer<typeof deltaSchema>): string {
    let added = "";
    for (const { index, id, function: piece } of pieces ?? []) {
      const [place, name, text] = [index ?? 0, piece?.name, piece?.arguments ?? ""];
      const key = `${place} ${id ?? ""}`;
      let call = id ? this.byId.get(key) : this.byIndex.get(place);
      const startsAgain = text.startsWith("{") && parsedJson(call?.arguments ?? "") !== undefined;
      if (id && startsAgain && text === call?.arguments && (name || call.name) === call.name) continue;
      if (name && (name !== call?.name || startsAgain)) {
        call = { name, arguments: "" };
        this.all.push(call);
        added += name;
      }
      call ??= this.byIndex.get(place);
      if (!call) continue;
      this.byIndex.set(place, call);
      this.byId.set(key, call);
      call.arguments += text;
      added += text;
    }
    return added;
  }
}

function textOf({ content, refusal }: z.infer<typeof deltaSchema>): string {
  if (!Array.isArray(content)) return (content ?? "") + (refusal ?? "");
  return content.map(({ type = "text", text = "" }) => (type === "text" ? text : "")).join("");
}
