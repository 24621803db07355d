import type { Check } from "../../datasets/checkSchema";
import { messageOf } from "../../problem";
import { isRecord, jsonValuesIn, parsedJson } from "../../text/json";
import { compileSchema } from "../../text/jsonSchema";
import { itemsIn } from "../../text/lists";
import { compared, comparedFields, valueAt } from "./compare";
import { complaintOf, passIf, type Grader } from "./grade";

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
    const faults = (validate.errors ?? []).map(({ instancePath, message = "", params }) => {
      const detail: unknown = params.allowedValues ?? params.additionalProperty;
      return `${instancePath || "the output"} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
    });
    return passIf(passes, "fit the schema", values.length > 0 ? complaintOf(faults) : fault);
  };
}

export function jsonFields(check: Check, expected: string): Grader {
  const wanted = parsedJson(expected);
  const isSameKind = Array.isArray(wanted) ? Array.isArray : isRecord;
  if (!isSameKind(wanted)) throw new Error("it is not a JSON object or list");
  const paths = check.fields?.map((path) => path.split("."));
  const absent = paths?.find((path) => valueAt(wanted, path) === undefined);
  if (absent) throw new Error(`it has no field ${absent.join(".")}`);
  // What must not be there is no less there for having more beside it.
  const rules = { ...check, ignoreExtra: [check.ignoreExtra, check.negate, paths].some(Boolean) };
  const claim = `have the values of ${check.fields?.join(", ") ?? expected.trim()}`;
  return ({ text }) => {
    const { values, fault } = jsonOf(text, true);
    const got = values.findLast((value) => isSameKind(value));
    const otherKind = `Wrong: the output must be a JSON ${Array.isArray(wanted) ? "list" : "object"}.`;
    if (!got) return passIf(false, claim, values.length > 0 ? otherKind : fault);
    const { score, faults } = paths
      ? comparedFields(rules, wanted, got, paths)
      : compared(rules, wanted, got);
    return { score, claim, complaint: complaintOf(faults) };
  };
}

/** Both sides may be written in any way that `itemsIn` reads. */
export function list(check: Check, expected: string): Grader {
  const wanted = itemsIn(expected);
  return ({ text }) => {
    const { score, faults } = compared(check, wanted, itemsIn(text));
    return { score, claim: `list ${JSON.stringify(wanted)}`, complaint: complaintOf(faults) };
  };
}

function jsonOf(text: string, inText = false): { values: unknown[]; fault?: string } {
  try {
    return { values: [JSON.parse(text)] };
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
