import Papa from "papaparse";
import type { Json } from "../record/row";
import { isRecord, parsedJson } from "../text/json";
import type { Check, UnsupportedCheck } from "./checkSchema";

export type Assertion = Record<string, Json | undefined>;

/** Every type that promptfoo knows. In a table, a cell that starts with none of them is the expected text. */
const TYPED_CELL =
  /^((?:not-)?(?:(?:agent|llm|search)-rubric|answer-relevance|[bg]leu|classifier|i?contains(?:-(?:all|any|html|json|sql|xml))?|context-(?:faithfulness|recall|relevance)|conversation-relevance|cost|equals|factuality|finish-reason|g-eval|guardrails|is-(?:html|json|refusal|sql|xml|valid-[a-z-]+)|javascript|latency|levenshtein|meteor|model-graded-[a-z]+|moderation|perplexity(?:-score)?|pi|python|regex|rouge-n|ruby|similar(?::(?:cosine|dot|euclidean))?|skill-used|starts-with|tool-call-f1|trace-[a-z-]+|trajectory:[a-z-]+|webhook|word-count))(?:\([\d.]+\))?(?::([^]*))?$/;
const SHORT_FORMS: Record<string, string> = { fn: "javascript", eval: "javascript", grade: "llm-rubric" };

/** One `__expected` cell. */
export function assertionInCell(cell: string): Assertion {
  if (/^file:\/\/.*\.(?:[cm]?[jt]s|py)(?::\w+)?$/.test(cell))
    return { type: /\.py\b/.test(cell) ? "python" : "javascript", value: cell };
  const spelt = cell.replace(/^(fn|eval|grade):/, (_, short: string) => `${SHORT_FORMS[short] ?? ""}:`);
  const [, type, value] = TYPED_CELL.exec(spelt) ?? [];
  return type === undefined ? { type: "equals", value: cell } : { type, value: value?.trim() || undefined };
}

/** A promptfoo assertion that runs no code, as a check. */
export function checkOf(assertion: Assertion): Check | UnsupportedCheck {
  const { type: written, weight, metric } = assertion;
  const full =
    typeof written === "string"
      ? written
      : (Object.keys(assertion).find((key) => assertion[key] !== undefined) ?? "with no type");
  const type = full.replace(/^not-/, "");
  const check = translated(type, assertion.value ?? undefined);
  if (!check) return { type: "unsupported", name: type };
  return {
    ...check,
    ...(type !== full && { negate: true }),
    ...(weight !== undefined && { weight: Number(weight) }),
    ...(typeof metric === "string" && metric !== "" && { objective: metric }),
  };
}

function translated(type: string, given: Json | undefined): Check | undefined {
  const value =
    typeof given === "object" && given !== null ? given : given === undefined ? "" : String(given);
  // Code computes such a value, or a template does.
  if (typeof value === "string" && /^(file:\/\/|package:)|\{%|\{\{[^}]*[|(]/.test(value)) return undefined;
  if (type === "is-json" || type === "contains-json") {
    const schema = typeof value === "string" ? parsedJson(value) : value;
    const where = type === "contains-json" ? { inText: true } : {};
    if (value === "") return { type: "json", ...where };
    return isRecord(schema) ? { type: "jsonSchema", value: schema, ...where } : undefined;
  }
  if (type === "equals" && value === "") return { type: "length", max: 0 };
  if (value === "") return undefined;

  const [, loose, quantity] = /^(i?)contains(?:-(all|any))?$/.exec(type) ?? [];
  if (loose !== undefined) {
    const list = quantity && typeof value === "string" ? itemsOf(value) : value;
    return {
      type: "contains",
      value: list,
      ...(loose && { ignoreCase: true }),
      ...(quantity === "any" && { any: true }),
    };
  }
  switch (type) {
    case "equals":
    case "regex":
      return { type, value };
    case "starts-with":
      return { type: "startsWith", value };
    case "word-count": {
      const { min, max } = isRecord(value) ? value : { min: value, max: value };
      return {
        type: "length",
        unit: "words",
        ...(min !== undefined && { min: Number(min) }),
        ...(max !== undefined && { max: Number(max) }),
      };
    }
    case "llm-rubric":
    case "g-eval":
    case "model-graded-closedqa":
      return { type: "critic", value: typeof value === "string" ? value : JSON.stringify(value) };
    case "factuality":
    case "model-graded-factuality":
      return { type: "critic", value: `The output agrees with these facts: ${JSON.stringify(value)}` };
    default:
      return undefined;
  }
}

function itemsOf(list: string): string[] {
  const [items = []] = Papa.parse<string[]>(list.replace(/,\s+"/g, ',"'), { delimiter: "," }).data;
  return items.map((item) => item.trim()).filter(Boolean);
}
