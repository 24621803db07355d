import { checkSchema, type Check } from "../../datasets/checkSchema";
import { messageOf } from "../../problem";
import { isRecord, parsedJson } from "../../text/json";
import { ask, choose } from "./questions";

/** The checks that are less common than equals and contains. */
export async function chooseCheck(): Promise<Check> {
  const pick = await choose<() => Promise<Check> | Check>("Which check?", [
    { label: "It gives the right number…", value: askTolerance },
    {
      label: "It is one of several right answers",
      description: 'listed in the answer\'s cell, as ["grey", "gray"]',
      value: () => ({ type: "equals", ignoreCase: true, any: true }),
    },
    {
      label: "It lists the right items, in any order",
      value: () => ({ type: "list", ignoreCase: true, ignoreOrder: true }),
    },
    { label: "It matches a pattern…", value: askPattern },
    { label: "It is valid JSON", value: () => ({ type: "json" }) },
    { label: "It fits a JSON Schema…", value: askSchema },
    {
      label: "Its JSON has the right answer's fields",
      value: () => ({ type: "jsonFields", ignoreCase: true }),
    },
    { label: "It is short enough…", value: askLength },
    { label: "It calls the right tool", value: () => ({ type: "toolCall" }) },
  ]);
  return pick();
}

function askTolerance(): Promise<Check> {
  return askFor("How far off may it be?", "0", "Enter a number from 0 up.", (text) => ({
    type: "number",
    tolerance: Number(text),
  }));
}

function askLength(): Promise<Check> {
  return askFor("The most words", "50", "Enter a whole number.", (text) => ({
    type: "length",
    unit: "words",
    max: Number(text),
  }));
}

function askSchema(): Promise<Check> {
  return askFor("The schema", '{"type": "object", "required": ["label"]}', "Enter a JSON object.", (text) => {
    const value = parsedJson(text);
    return isRecord(value) ? { type: "jsonSchema", value } : undefined;
  });
}

function askPattern(): Promise<Check> {
  return askFor("The regular expression", "^\\d{4}-\\d{2}$", "Enter a pattern.", (text) => ({
    type: "regex",
    value: new RegExp(text).source,
  }));
}

async function askFor(
  question: string,
  placeHolder: string,
  complaint: string,
  checkOf: (text: string) => Check | undefined,
): Promise<Check> {
  const validateInput = (text: string): string | undefined => {
    try {
      return text.trim() !== "" && checkSchema.safeParse(checkOf(text.trim())).success
        ? undefined
        : complaint;
    } catch (error) {
      return messageOf(error);
    }
  };
  return checkSchema.parse(checkOf(await ask(question, { placeHolder, validateInput })));
}
