import { answer, LEARNED_RULE } from "./parcels";
import { chunk, type ChatRequest, type Scripted } from "./scriptedModel";

const FILLER = Array.from({ length: 14 }, (_, at) => `Remember that depot ${at} has a long history.`);

/** It gets every parcel right, and only its first line matters. */
export const LONG_PROMPT = `${[LEARNED_RULE, ...FILLER].join("\n")}\n`;

/** The parcels task, billed at a token for each character of the prompt. */
export function billedAnswer({ messages }: ChatRequest, dollarsPerToken = 1e-6): Scripted {
  const tokens = messages[0].content.length;
  const usage = { prompt_tokens: tokens, completion_tokens: 1, cost: dollarsPerToken * tokens };
  const content = answer(messages[0].content, messages.at(-1)!.content);
  return { chunks: [chunk({ content }, "stop"), { choices: [], usage }] };
}

/** Reflection keeps the first lines that fit the length it is asked for, or else cuts into the first. */
export function shortening(request: ChatRequest): Scripted {
  if (request.model !== "reflect") return billedAnswer(request);
  const { content } = request.messages[0];
  const parent = /<current>\n([^]*?)\n<\/current>/.exec(content)![1];
  const kept = parent.slice(0, Number(/must have at most (\d+)/.exec(content)![1]));
  return `<proposal>\n${kept.replace(/\n[^\n]*$/, "")}\n</proposal>`;
}
