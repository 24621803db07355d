import { APIError } from "openai";
import * as z from "zod";
import { isRecord } from "../text/json";
import type { Message } from "./chatModel";
import type { RequestForm } from "./parameters";
import { withoutReasoning } from "./reasoning";
import { MOST_CHARACTERS, type Streamed } from "./stream";
import { usageSchema } from "./usage";
import { responsesInput } from "./wireMessages";

/** A request of chat completions as the Responses API takes it. A parameter that already has its name there stays. */
export function asResponsesRequest(
  { body, isForResponses }: RequestForm,
  messages: readonly Message[],
): object {
  const { max_tokens: cap, max_completion_tokens: newerCap, reasoning_effort: effort, ...others } = body;
  const { response_format: format, verbosity, tools, tool_choice: choice, ...rest } = others;
  const within = (name: string, more: object): object => ({
    ...more,
    ...(isRecord(rest[name]) && rest[name]),
  });
  // Unlike chat completions, it stores replies and makes schemas strict unless it is told not to.
  const loose = isForResponses ? {} : { strict: false };
  const [first, ...later] = messages;
  // JSON mode looks for the word JSON in the input alone.
  const isJsonMode = JSON.stringify([format, rest.text]).includes('"json_object"');
  const instructs = first?.role === "system" && later.length > 0 && !("instructions" in rest) && !isJsonMode;
  return {
    store: false,
    instructions: instructs ? first.content : undefined,
    max_output_tokens: cap ?? newerCap,
    ...rest,
    stream_options: undefined,
    input: responsesInput(instructs ? later : messages),
    tools: Array.isArray(tools) ? tools.map((tool) => flattened(tool, loose)) : tools,
    tool_choice: flattened(choice),
    ...(effort !== undefined && { reasoning: within("reasoning", { effort }) }),
    ...((format ?? verbosity) !== undefined && {
      text: within("text", { format: flattened(format, loose), verbosity }),
    }),
  };
}

/** Chat completions nests a tool's or a format's fields under the name of its type. */
function flattened(value: unknown, defaults = {}): unknown {
  const fields = isRecord(value) && value[String(value.type)];
  return isRecord(value) && isRecord(fields) ? { type: value.type, ...defaults, ...fields } : value;
}

const text = z.string().nullish();
const responseSchema = z.object({
  status: text,
  error: z.looseObject({}).nullish(),
  output: z
    .array(
      z.object({
        type: z.string(),
        phase: text,
        content: z.array(z.object({ text, refusal: text })).nullish(),
        name: text,
        arguments: text.catch(undefined),
      }),
    )
    .nullish(),
  usage: usageSchema
    .extend({
      input_tokens: z.number().nullish(),
      output_tokens: z.number().nullish(),
      input_tokens_details: usageSchema.shape.prompt_tokens_details,
    })
    .nullish(),
});
const eventSchema = z.looseObject({
  type: text,
  delta: text.catch(undefined),
  response: z.unknown().optional(),
});

/** Gathers a streamed response, whose last event holds all of it. Throws if it breaks off. */
export async function gatherResponse(
  events: AsyncIterable<unknown> | Iterable<unknown>,
  onProgress: () => void,
): Promise<Streamed> {
  let generated = "";
  for await (const raw of events) {
    const event = eventSchema.parse(raw);
    // Hidden reasoning shows only as items that end. Empty pieces and pings may come for ever.
    if (event.type === "response.output_item.done" || event.delta?.trim()) onProgress();
    if (event.type === "error") throw new APIError(undefined, event, undefined, undefined);
    if (/^response\.(completed|incomplete|failed)$/.test(event.type ?? ""))
      return readResponse(event.response);
    generated += event.delta ?? "";
    if (generated.length > MOST_CHARACTERS) return { text: "", cutOff: true, generated };
  }
  throw new Error("the reply broke off before its end");
}

export function readResponse(raw: unknown): Streamed {
  const { status, error, output, usage } = responseSchema.parse(raw);
  if (error) throw new APIError(undefined, error, undefined, undefined);
  if (status && !["completed", "incomplete"].includes(status))
    throw new Error(`the reply's status is ${status}`);
  // Commentary is what a model says on its way to the answer.
  const answer = (output ?? [])
    .flatMap(({ type, phase, content }) =>
      type === "message" && phase !== "commentary" ? (content ?? []) : [],
    )
    .map((part) => part.text ?? part.refusal ?? "")
    .join("");
  const toolCalls = (output ?? []).flatMap((item) =>
    item.type === "function_call" ? { name: item.name ?? "", arguments: item.arguments ?? "" } : [],
  );
  return {
    ...withoutReasoning({ text: answer, cutOff: status === "incomplete" }),
    ...(toolCalls.length > 0 && { toolCalls }),
    generated: answer + toolCalls.map((call) => call.name + call.arguments).join(""),
    usage: usage
      ? {
          ...usage,
          prompt_tokens: usage.input_tokens,
          completion_tokens: usage.output_tokens,
          prompt_tokens_details: usage.input_tokens_details,
        }
      : undefined,
  };
}
