import * as z from "zod";
import type { ToolCall } from "../../models/chatModel";
import { messageOf } from "../../problem";
import type { Spend } from "../../record/events";
import { isRecord } from "../../text/json";
import { callsOf } from "../checks/toolCallCheck";
import type { TakenStep } from "../scorer";

/** What a program says of its own call, beside any score. */
export interface Report {
  output?: string;
  steps?: TakenStep[];
  toolCalls?: ToolCall[];
  spend: Spend;
  /** What of it could not be read. */
  fault?: string;
}

const text = z.unknown().transform(textOf);
const tokens = z.number().nonnegative().nullish();
const FIELDS = {
  steps: z.array(
    z.object({
      component: z.string().nullish(),
      input: text.optional(),
      output: text.optional(),
      error: text.optional(),
    }),
  ),
  // As we write it, and as the SDKs of OpenAI and Anthropic hand it over.
  usage: z.object({
    inputTokens: tokens,
    outputTokens: tokens,
    input_tokens: tokens,
    output_tokens: tokens,
    prompt_tokens: tokens,
    completion_tokens: tokens,
  }),
  cost: z.number().nonnegative(),
};

/** Reads each field by itself, so that a cost still counts where the steps are malformed. */
export function reportIn(result: unknown): Report {
  const given = isRecord(result) ? result : {};
  let fault: string | undefined;
  const read = <T>(name: string, parse: (value: unknown) => T): T | undefined => {
    try {
      return given[name] === undefined || given[name] === null ? undefined : parse(given[name]);
    } catch (error) {
      const [issue] = error instanceof z.ZodError ? error.issues : [];
      fault ??= `Its result has no usable "${[name, ...(issue?.path ?? [])].join(".")}": ${issue?.message ?? messageOf(error)}.`;
      return undefined;
    }
  };
  const usage = read("usage", (value) => FIELDS.usage.parse(value));
  const inputTokens = usage?.inputTokens ?? usage?.input_tokens ?? usage?.prompt_tokens ?? undefined;
  const outputTokens = usage?.outputTokens ?? usage?.output_tokens ?? usage?.completion_tokens ?? undefined;
  return {
    output: read("output", textOf),
    steps: read("steps", (value) => FIELDS.steps.parse(value))?.map(
      ({ component, input, output, error }) => ({
        name: component ?? undefined,
        input: input ?? "",
        output: output ?? "",
        error: error || undefined,
      }),
    ),
    toolCalls: read("toolCalls", toolCallsIn),
    spend: {
      cost: read("cost", (value) => FIELDS.cost.parse(value)) ?? null,
      ...(inputTokens !== undefined && { inputTokens }),
      ...(outputTokens !== undefined && { outputTokens }),
    },
    fault,
  };
}

/** The calls in an output that is nothing else, as a program prints a model's message. */
export function printedCallsIn(output: unknown): ToolCall[] | undefined {
  const isCall = (value: unknown): boolean =>
    isRecord(value) &&
    (["tool_calls", "function", "functionCall"].some((key) => key in value) ||
      value.role === "assistant" ||
      ("name" in value && ["arguments", "args", "input", "parameters"].some((key) => key in value)));
  try {
    return [output].flat().some(isCall) ? toolCallsIn(output) : undefined;
  } catch {
    return undefined;
  }
}

function toolCallsIn(value: unknown): ToolCall[] {
  return callsOf(value).map((call) => ({ name: call.name, arguments: JSON.stringify(call.arguments) }));
}

function textOf(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "string") return value;
  // A prompt is looked for in a list of messages, where JSON's escapes would hide it.
  const isTurn = (one: unknown): one is { role: string; content: string } =>
    isRecord(one) && typeof one.role === "string" && typeof one.content === "string" && !one.tool_calls;
  return Array.isArray(value) && value.length > 0 && value.every(isTurn)
    ? value.map(({ role, content }) => `[${role}] ${content}`).join("\n")
    : JSON.stringify(value);
}
