import { isDeepStrictEqual } from "node:util";
import { createContext, Script } from "node:vm";
import type { Check } from "../../datasets/checkSchema";
import { withLineFeeds } from "../../text/decode";
import { parsedJson } from "../../text/json";
import { RowFailed } from "../scorer";
import { passIf, type Grader } from "./grade";

const NUMBER = /(?<![\w.])(?:[-−+]\p{Sc}?)?(?:\d+(?:,\d+)*|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?/giu;
/** Decimals are stored inexactly, so 0.3 is not quite within 0.1 of 0.4. */
const ROUNDING = 1e-12;
const MOST_MATCH_MS = 1000;
const MATCH = new Script("pattern.test(text)");
let matchContext: Record<string, unknown> | undefined;

export function equals(check: Check, expected: string): Grader {
  const wanted = comparable(check, expected);
  const structure = /^[[{]/.test(wanted) ? parsedJson(wanted) : undefined;
  return ({ text }) => {
    const got = comparable(check, text);
    const passes =
      got === wanted || (structure !== undefined && isDeepStrictEqual(parsedJson(got), structure));
    const complaint = wordsOf(got).includes(wordsOf(wanted))
      ? `Nearly: the output must be ${shown(expected)} alone, with nothing around it.`
      : `Wrong: the right answer is ${shown(expected)}.`;
    return passIf(passes, `be ${shown(expected)}`, complaint);
  };
}

export function contains(check: Check, expected: string): Grader {
  const list = Array.isArray(check.value) ? (JSON.parse(expected) as unknown[]).map(String) : [expected];
  return ({ text }) => {
    const got = comparable(check, text);
    const found = list.filter((part) => got.includes(comparable(check, part)));
    const missing = list.filter((part) => !found.includes(part)).map(shown);
    return passIf(
      check.any ? found.length > 0 : missing.length === 0,
      `contain ${found.map(shown).join(check.any ? " or " : " and ")}`,
      `Wrong: the output must contain ${missing.join(check.any ? " or " : " and ")}.`,
    );
  };
}

export function startsWith(check: Check, expected: string): Grader {
  return ({ text }) =>
    passIf(comparable(check, text).startsWith(comparable(check, expected)), `start with ${shown(expected)}`);
}

export function endsWith(check: Check, expected: string): Grader {
  return ({ text }) =>
    passIf(comparable(check, text).endsWith(comparable(check, expected)), `end with ${shown(expected)}`);
}

export function regex({ ignoreCase }: Check, expected: string): Grader {
  const pattern = new RegExp(expected, ignoreCase ? "i" : "");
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

/** The output's last number counts, since a worked answer ends with its result. */
export function number({ tolerance = 0, relative }: Check, expected: string): Grader {
  const [wanted, another] = numbersIn(expected);
  if (wanted === undefined || Number.isNaN(wanted) || another !== undefined)
    throw new Error(`${shown(expected)} is not one number, with a point before any decimals`);
  const allowed = relative ? tolerance * Math.abs(wanted) : tolerance;
  const claim = `give ${allowed > 0 ? `a number within ${Number(allowed.toPrecision(12))} of ` : ""}${wanted}`;
  return ({ text }) => {
    const got = numbersIn(text).at(-1);
    return passIf(
      got !== undefined && Math.abs(got - wanted) <= allowed + ROUNDING * Math.abs(wanted),
      claim,
      `Wrong: the output must ${claim}, and ${got === undefined ? "has no number" : `its last number is ${Number.isNaN(got) ? "written with a comma" : got}`}.`,
    );
  };
}

export function length({ min = 0, max = Infinity, unit = "characters" }: Check): Grader {
  const bounds = max === Infinity ? `at least ${min}` : min === 0 ? `at most ${max}` : `${min} to ${max}`;
  const claim = `have ${bounds} ${unit}`;
  return ({ text }) => {
    const count = text.trim().match(unit === "words" ? /\S+/g : /[^]/gu)?.length ?? 0;
    return passIf(count >= min && count <= max, claim, `Wrong: the output must ${claim}, and has ${count}.`);
  };
}

export function comparable({ ignoreCase }: Check, text: string): string {
  return withLineFeeds(ignoreCase ? text.toLowerCase() : text)
    .normalize()
    .trim();
}

/** NaN where a comma is not between thousands: "3,5" may be one number or two. */
function numbersIn(text: string): number[] {
  return Array.from(text.match(NUMBER) ?? [], (written) =>
    Number(written.replace(/,(?=\d{3}(?!\d))|\p{Sc}/gu, "").replace("−", "-")),
  );
}

function shown(text: string): string {
  return JSON.stringify(text.trim());
}

/** Marks where words start and end, so that "unsafe" is not nearly "safe". */
function wordsOf(text: string): string {
  return text.replace(/[\p{L}\p{N}]+/gu, "\0$&\0");
}
