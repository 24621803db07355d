import { isDeepStrictEqual } from "node:util";
import type { Check } from "../../datasets/checkSchema";
import { messageOf } from "../../problem";
import { isRecord, jsonValuesIn, parsedJson } from "../../text/json";
import { compileSchema } from "../../text/jsonSchema";
import { passIf, type Grade, type Grader } from "./grade";
import { comparable } from "./textChecks";

const FAULTS_SHOWN = 5;

export function json({ inText }: Check): Grader {
  return ({ text }) => {
    const { values, fault } = jsonOf(text, inText);
    return passIf(values.length > 0, inText ? "hold JSON" : "be JSON", fault);
  };
}

export async function jsonSchema({ inText }: Check, expected: string): Promise<Grader> {
  const validate = await compileSchema(JSON.parse(expected));
  return ({ text }) => {
    const { values, fault } = jsonOf(text, inText);
    const passes = values.some((value) => validate(value));
    const faults = (validate.errors ?? [])
      .slice(0, FAULTS_SHOWN)
      .map(({ instancePath, message = "", params }) => {
        const detail: unknown = params.allowedValues ?? params.additionalProperty;
        return `${instancePath || "the output"} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
      });
    return passIf(passes, "fit the schema", values.length > 0 ? `Wrong: ${faults.join("; ")}.` : fault);
  };
}

/** Each expected field counts for a share. Fields that were not expected are ignored. */
export function jsonFields(check: Check, expected: string): Grader {
  const object = parsedJson(expected);
  if (!isRecord(object)) throw new Error("it is not a JSON object");
  const paths = check.fields?.map((path) => path.split(".")) ?? leavesOf(object);
  const absent = paths.find((path) => valueAt(object, path) === undefined);
  if (absent ?? paths.length === 0) throw new Error(`it has no field ${absent?.join(".") ?? "at all"}`);
  return ({ text }) => {
    const { values, fault } = jsonOf(text, true);
    const got = values.findLast(isRecord);
    return got ? compared(check, object, got, paths) : passIf(false, "hold these fields", fault);
  };
}

/** The expected value is a tool's name, or `{"name": …, "arguments": {…}}`. The name is half of the score. */
export function toolCall(check: Check, expected: string): Grader {
  const given = parsedJson(expected);
  const { name, arguments: written = {} } = isRecord(given) ? given : { name: expected.trim() };
  const wanted = typeof written === "string" ? parsedJson(written) : written;
  if (typeof name !== "string" || !isRecord(wanted))
    throw new Error('it is neither a name nor {"name": …, "arguments": {…}}');
  const paths = leavesOf(wanted);
  const claim = `call ${name || "a tool"}`;
  return ({ toolCalls = [] }) => {
    const called = toolCalls.map((call) => call.name).join(" and ") || "none";
    const [best] = toolCalls
      .filter((call) => name === "" || call.name === name)
      .map((call) => compared(check, wanted, parsedJson(call.arguments), paths))
      .sort((one, other) => other.score - one.score);
    if (!best) return passIf(false, claim, `Wrong: it must ${claim}, and called ${called}.`);
    return { score: (1 + best.score) / 2, claim, complaint: `It called the right tool. ${best.complaint}` };
  };
}

function compared(check: Check, expected: unknown, got: unknown, paths: readonly string[][]): Grade {
  const faults = paths.flatMap((path) => {
    const [wanted, actual] = [valueAt(expected, path), valueAt(got, path)];
    const isSame =
      typeof wanted === "string" && typeof actual === "string"
        ? comparable(check, wanted) === comparable(check, actual)
        : isDeepStrictEqual(wanted, actual);
    const found = actual === undefined ? "missing" : JSON.stringify(actual);
    return isSame ? [] : `${path.join(".")} must be ${JSON.stringify(wanted)}, and is ${found}`;
  });
  return {
    score: 1 - faults.length / (paths.length || 1),
    claim: `have these values of ${paths.map((path) => path.join(".")).join(", ")}`,
    complaint: `Wrong: ${faults.slice(0, FAULTS_SHOWN).join("; ")}.`,
  };
}

function jsonOf(text: string, inText = false): { values: unknown[]; fault: string } {
  try {
    return { values: [JSON.parse(text)], fault: "Wrong: the output must be a JSON object." };
  } catch (error) {
    const inner = jsonValuesIn(text);
    const isWrapped = !inText && inner.length > 0 && !/^\s*[[{]/.test(text);
    return {
      values: inText ? inner : [],
      fault: isWrapped
        ? "Nearly: the output must be JSON alone, with no fence or words around it."
        : `Wrong: the output is not valid JSON (${messageOf(error)}).`,
    };
  }
}

function leavesOf(object: Record<string, unknown>): string[][] {
  return Object.entries(object).flatMap(([key, value]) =>
    isRecord(value) && Object.keys(value).length > 0
      ? leavesOf(value).map((path) => [key, ...path])
      : [[key]],
  );
}

function valueAt(value: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return value;
  const holds = typeof value === "object" && value !== null && Object.hasOwn(value, key);
  return holds ? valueAt((value as Record<string, unknown>)[key], rest) : undefined;
}
