import type { Check } from "../../../datasets/checkSchema";
import { labelOfProgram, type CodeCheck } from "../../../datasets/codeCheck";
import { textOfValue } from "../../../datasets/columns";
import type { Json } from "../../../record/row";
import { clip } from "../../../text/clip";
import { isRecord, parsedJson } from "../../../text/json";
import { RowFailed, type Answer } from "../../scorer";
import type { Grade } from "../grade";
import type { CodeRunner } from "./codeRunner";

/** What promptfoo would hand to an assertion. */
export interface CodeCase {
  output: Json;
  prompt: string | undefined;
  vars: Json;
}

const SHOWN_CODE = 500;

/** @param byCheck grades a transformed output by a check of ours */
export async function codeGrade(
  check: CodeCheck,
  { output: reply, prompt, vars }: CodeCase,
  runner: CodeRunner,
  signal: AbortSignal,
  byCheck: (check: Check, text: string) => Promise<Grade>,
): Promise<Grade> {
  const { transforms = [], judge, config, metadata = {}, negate, threshold } = check;
  const context = { prompt, vars, config, test: { vars, metadata }, providerResponse: { output: reply } };
  // Code that throws on an output fails it, negated or not: most often it is `JSON.parse` on prose.
  const threw = (code: string, error: string): Grade => ({
    score: Number(negate ?? false),
    claim: `make ${code} throw ${error}`,
    complaint: `Wrong: the output made ${code} throw ${error}.`,
  });
  let output = reply;
  for (const transform of transforms) {
    const { value, error } = await runner.transform(transform, [output, context], signal);
    if (error !== undefined || value === undefined || value === null)
      return threw(shown(labelOfProgram(transform)), error ?? "for lack of a result");
    output = value;
  }
  if (!("language" in judge)) return byCheck(judge, textOfValue(output));

  const code = shown(labelOfProgram(judge));
  const { value, error } = await runner.assert(judge, [output, context], signal);
  if (error !== undefined) return threw(code, error);
  const result = resultIn(value, threshold);
  if (!result)
    throw new RowFailed(
      `The assertion ${code} gave ${shown(JSON.stringify(value ?? null))}, and must give true, false, a number or {pass, score, reason}.`,
    );
  const { passes, score, reason } = result;
  const within = Math.min(1, Math.max(0, score));
  return {
    // What fails never has the top score.
    score: negate || (!passes && within === 1) ? Number(passes) : within,
    claim: `pass ${code}`,
    complaint: `${passes ? "Short of" : "Wrong by"} ${code}: ${reason ?? `it gave ${JSON.stringify(value)}.`}`,
  };
}

/** The output as promptfoo's code gets it: tool calls as OpenAI writes them, and structured output parsed. */
export function outputForCode({ text, toolCalls = [] }: Answer, isStructured: boolean): Json {
  const calls = toolCalls.map((call) => ({ type: "function", function: { ...call } }));
  if (calls.length > 0) return text ? { role: "assistant", content: text, tool_calls: calls } : calls;
  return (isStructured ? (parsedJson(text) as Json | undefined) : undefined) ?? text;
}

function resultIn(
  given: Json | undefined,
  threshold: number | undefined,
): { passes: boolean; score: number; reason?: string } | undefined {
  // Python's code may give any of these as text.
  const value = typeof given === "string" ? (parsedJson(given) ?? parsedJson(given.toLowerCase())) : given;
  if (typeof value === "boolean") return { passes: value, score: Number(value) };
  if (typeof value === "number")
    return { passes: threshold === undefined ? value > 0 : value >= threshold, score: value };
  if (!isRecord(value)) return undefined;
  const { pass = value.pass_, reason } = value;
  if (typeof pass !== "boolean") return undefined;
  const score = typeof value.score === "number" ? value.score : Number(pass);
  const passes = pass && score >= (threshold ?? -Infinity);
  return { passes, score, reason: typeof reason === "string" && reason ? reason : undefined };
}

function shown(code: string): string {
  return `\`${clip(code, SHOWN_CODE)}\``;
}
