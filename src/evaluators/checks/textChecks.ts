import { isDeepStrictEqual } from "node:util";
import { createContext, Script } from "node:vm";
import { requiredTextsIn } from "../../datasets/answers";
import type { Check } from "../../datasets/checkSchema";
import { withLineFeeds } from "../../text/decode";
import { parsedJson } from "../../text/json";
import { holdsWords, wordsIn } from "../../text/words";
import { RowFailed } from "../scorer";
import { comparable, compared, exact } from "./compare";
import { complaintOf, passIf, type Grader } from "./grade";

const MOST_MATCH_MS = 1000;
const MATCH = new Script("pattern.test(text)");
let matchContext: Record<string, unknown> | undefined;
/** So much of two texts is quoted from where they part. A shorter answer needs no such help. */
const EXCERPT = 40;

/** Unless it ignores case it forgives nothing, like the program that will read the output. */
export function equals(check: Check, expected: string): Grader {
  const structureOf = (text: string): unknown =>
    parsedJson(exact(check.ignoreCase ? text.toLowerCase() : text));
  const structure = /^\s*[[{]/.test(expected) ? structureOf(expected) : undefined;
  const read = check.ignoreCase ? comparable(check, expected) : exact;
  return ({ text }) => {
    const passes =
      structure === undefined
        ? read(text) === read(expected)
        : isDeepStrictEqual(structureOf(text), structure);
    return passIf(
      passes,
      `be ${shown(expected)}`,
      passes ? "" : differenceOf(check, exact(expected), exact(text)),
    );
  };
}

function differenceOf(check: Check, expected: string, text: string): string {
  const loose = comparable({ ignoreCase: true }, expected);
  if (loose(text) === loose(expected))
    return `Nearly: the output must be ${shown(expected)}, with the same capitals, quotes, hyphens and spaces.`;
  if (holdsWords(loose(text), loose(expected)))
    return `Nearly: the output must be ${shown(expected)} alone, with nothing around it.`;
  const [wanted, got] = [parsedJson(expected), parsedJson(text)];
  const { faults } = compared(check, wanted, got);
  if (typeof wanted === "object" && typeof got === "object" && faults.length > 0) return complaintOf(faults);
  const at = expected.split("").findIndex((unit, index) => unit !== text[index]);
  const [right, wrong] = [expected, text].map((one) => JSON.stringify(one.slice(at, at + EXCERPT)));
  const where = at > EXCERPT ? ` The output first differs where it has ${wrong} for ${right}.` : "";
  return `Wrong: the right answer is ${shown(expected)}.${where}`;
}

export function contains(check: Check, expected: string): Grader {
  const parts = requiredTextsIn(check, expected);
  return ({ text }) => {
    const missing = parts.filter((part) => {
      const read = comparable(check, part);
      return !(check.wholeWords ? holdsWords(read(text), read(part)) : read(text).includes(read(part)));
    });
    return passIf(
      missing.length === 0,
      `contain ${parts.map(shown).join(" and ")}`,
      `Wrong: the output must contain ${missing.map(shown).join(" and ")}.`,
    );
  };
}

export function startsWith(check: Check, expected: string): Grader {
  const read = comparable(check, expected);
  return ({ text }) => passIf(read(text).startsWith(read(expected)), `start with ${shown(expected)}`);
}

export function endsWith(check: Check, expected: string): Grader {
  const read = comparable(check, expected);
  return ({ text }) => passIf(read(text).endsWith(read(expected)), `end with ${shown(expected)}`);
}

export function regex({ ignoreCase }: Check, expected: string): Grader {
  // Without the flag \p{L} is plain text, and with it common patterns such as \- are errors.
  const needsUnicode = /\\[pPu]\{/.test(expected);
  const pattern = new RegExp(expected, `${ignoreCase ? "i" : ""}${needsUnicode ? "u" : ""}`);
  return ({ text }) => {
    // A pattern can backtrack for ever on an output that nobody foresaw.
    matchContext ??= createContext({});
    Object.assign(matchContext, { pattern, text: withLineFeeds(text).trim() });
    try {
      const matches = MATCH.runInContext(matchContext, { timeout: MOST_MATCH_MS }) as boolean;
      return passIf(matches, `match ${String(pattern)}`);
    } catch {
      throw new RowFailed(`The pattern ${String(pattern)} took more than a second on this output.`);
    }
  };
}

export function length({ min = 0, max = Infinity, unit = "characters" }: Check): Grader {
  const bounds = max === Infinity ? `at least ${min}` : min === 0 ? `at most ${max}` : `${min} to ${max}`;
  const claim = `have ${bounds} ${unit}`;
  return ({ text }) => {
    const count = (unit === "words" ? wordsIn(text) : Array.from(exact(text))).length;
    return passIf(count >= min && count <= max, claim, `Wrong: the output must ${claim}, and has ${count}.`);
  };
}

function shown(text: string): string {
  return JSON.stringify(text.trim());
}
