import type { Check } from "../../datasets/checkSchema";
import type { ToolCall } from "../../models/chatModel";
import { sum } from "../../record/arithmetic";
import { isRecord, parsedJson } from "../../text/json";
import { itemsIn, literalList } from "../../text/lists";
import { compared, paired, type Comparison } from "./compare";
import { complaintOf, passIf, type Grader } from "./grade";

interface ExpectedCall {
  name: string;
  arguments: Record<string, unknown>;
}

const FORMS = 'it is not a name, {"name": …, "arguments": {…}}, or a list of those';

/** Each expected call has a share, in any order, and a call that nobody asked for counts as one more that is wrong. */
export function toolCall(check: Check, expected: string): Grader {
  const wanted = callsIn(expected);
  if (check.negate && wanted.length === 0)
    return ({ seenCalls = [], toolCalls = seenCalls }) => passIf(toolCalls.length > 0, "call a tool");
  const names = wanted.map(({ name }) => name).join(" and ");
  const claim = `call ${names || "no tool"}`;
  return ({ seenCalls = [], toolCalls = seenCalls }) => {
    const table = wanted.map((call) => toolCalls.map((made) => comparedCalls(check, call, made)));
    const { pairs, missing, extra } = paired(table, toolCalls.length);
    const called = toolCalls.map(({ name }) => name).join(" and ") || "none";
    if (pairs.length === 0)
      return passIf(
        wanted.length + toolCalls.length === 0,
        claim,
        `Wrong: it must ${claim}, and called ${called}.`,
      );
    const unasked = check.ignoreExtra || check.negate ? [] : extra;
    const faults = [
      ...pairs.flatMap(({ faults }) => faults),
      ...missing.map(
        (at) => `it must also call ${wanted[at]?.name}(${JSON.stringify(wanted[at]?.arguments)})`,
      ),
      ...unasked.map((at) => `it must not call ${toolCalls[at]?.name}(${toolCalls[at]?.arguments})`),
    ];
    const score = sum(pairs.map(({ score }) => score)) / (wanted.length + unasked.length);
    return { score, claim, complaint: complaintOf(faults) };
  };
}

/** The name is half of it. Arguments that weren't expected are free, since most tools have optional ones. */
function comparedCalls(check: Check, wanted: ExpectedCall, made: ToolCall): Comparison {
  if (made.name !== wanted.name) return { score: 0, faults: [] };
  const given = parsedJson(made.arguments);
  const { score, faults } = compared(
    { ...check, ignoreExtra: true },
    wanted.arguments,
    isRecord(given) ? given : {},
  );
  return { score: (1 + score) / 2, faults: faults.map((fault) => `in ${made.name}, ${fault}`) };
}

function callsIn(expected: string): ExpectedCall[] {
  const value = literalList(expected) ?? parsedJson(expected);
  if (value !== undefined) return callsOf(value);
  const names = itemsIn(expected);
  if (names.some((name) => /[\s()[\]{}]/.test(name))) throw new Error(FORMS);
  return names.flatMap(callsOf);
}

/** Calls are often pasted from logs, so these are read: OpenAI's, Anthropic's, Gemini's and LangChain's. */
export function callsOf(value: unknown): ExpectedCall[] {
  if (value === null) return [];
  if (typeof value === "string") return [{ name: value, arguments: {} }];
  if (Array.isArray(value)) return value.flatMap(callsOf);
  if (!isRecord(value)) throw new Error(FORMS);
  const inner = value.tool_calls ?? value.function ?? value.functionCall;
  if (typeof inner === "object") return callsOf(inner);
  if (value.role === "assistant" || value.type === "text")
    return Array.isArray(value.content) ? callsOf(value.content) : [];
  const written = value.arguments ?? value.args ?? value.input ?? value.parameters ?? {};
  const given = typeof written === "string" ? parsedJson(written || "{}") : written;
  if (typeof value.name !== "string" || !isRecord(given)) throw new Error(FORMS);
  return [{ name: value.name, arguments: given }];
}
