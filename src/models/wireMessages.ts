import type { Message } from "./chatModel";

/** As chat completions takes them. */
export function chatMessages(messages: readonly Message[]): object[] {
  return messages.map(({ role, content, parts, toolCalls, toolCallId, name }) => ({
    role,
    content: parts ?? (toolCalls && content === "" ? null : content),
    name,
    tool_call_id: toolCallId,
    tool_calls: toolCalls?.map(({ id, ...call }) => ({ id, type: "function", function: call })),
  }));
}

/** As the Responses API takes them: each tool call and each result is an item of its own. */
export function responsesInput(messages: readonly Message[]): object[] {
  return messages.flatMap(({ role, content, parts, toolCalls = [], toolCallId }): object[] => {
    if (role === "tool") return [{ type: "function_call_output", call_id: toolCallId, output: content }];
    const calls = toolCalls.map(({ id, ...call }) => ({ type: "function_call", call_id: id, ...call }));
    const said = { role, content: parts && role !== "assistant" ? parts.map(inputPart) : content };
    return calls.length > 0 && content === "" ? calls : [said, ...calls];
  });
}

function inputPart(part: NonNullable<Message["parts"]>[number]): object {
  if (part.type === "text") return { ...part, type: "input_text" };
  if (part.type === "file") return { type: "input_file", ...(part.file as object) };
  if (part.type !== "image_url") return part;
  const { url, detail = "auto" } = part.image_url as { url: string; detail?: string };
  return { type: "input_image", image_url: url, detail };
}
