import { keysIn } from "../../secrets/keyShapes";

/** Each pattern finds one kind of value, and is bounded so that a long text takes no long time. */
const KINDS: [name: string, pattern: RegExp, isOne: (found: string) => boolean][] = [
  [
    "an email address",
    /[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){1,8}/gu,
    () => true,
  ],
  ["a phone or card number", /\+?\(?\d(?:[ .()-]{0,2}\d){6,40}/g, isPersonalNumber],
  ["a key", /[\w+/-]{16,}/g, isKey],
];

const LEAST_DIGITS = 9;
const DATE = /^(?:\d{4}[.-]\d\d?[.-]\d\d?|\d\d?[.-]\d\d?[.-]\d{4})(?: \d\d?)?$/;
const YEARS = /^[12]\d{3} ?- ?[12]\d{3}$/;
/** A slash parts a phone number only after its area code. Elsewhere it is in a date, a path or a division. */
const AREA_CODE = /(?<![\d./-])(\+\d[\d ()]{2,9}|\(?0\d{2,4}\)?) ?\/ ?(?=\d)/g;
const AMOUNT = /^(?:\d+\.\d+|[1-9]\d?\.\d{3}\.\d{3})$/;
/** Where a word of another script meets Latin letters or digits. Many scripts put no space there. */
const SCRIPT_EDGE = /(?<=[a-z\d])(?=[^\P{L}\p{sc=Latin}])|(?<=[^\P{L}\p{sc=Latin}])(?=[a-z\d])/giu;

/** The email addresses, phone and card numbers and keys in a text: each as it is compared, with what it is. */
export function privateValuesIn(text: string): Map<string, string> {
  // As pasted from a page, a link or a CJK keyboard.
  const plain = text
    .normalize("NFKC")
    .replace(/\p{Pd}/gu, "-")
    .replaceAll("%40", "@")
    .replace(/[^\P{Nd}\d]/gu, asciiDigit)
    .replace(AREA_CODE, "$1-")
    .replace(SCRIPT_EDGE, " ");
  const values = KINDS.flatMap(([name, pattern, isOne]) =>
    (plain.match(pattern) ?? [])
      .filter(isOne)
      .flatMap(spellingsOf)
      .map((spelling) => [spelling, name] as const),
  );
  return new Map([...values, ...keysIn(text).map((key) => [key.toLowerCase(), "a key"] as const)]);
}

/** Unicode keeps each script's digits together, from zero to nine. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - before - 1))) before++;
  return String(before % 10);
}

/**
 * A number is the same however it is grouped, and with or without its country's code. It may end at any space,
 * since another may follow it, as a card's date does.
 */
function spellingsOf(found: string): string[] {
  if (/\p{L}/u.test(found)) return [found.toLowerCase()];
  const groups = found.split(" ").map((group) => group.replace(/\D/g, ""));
  return groups
    .map((_, at) => groups.slice(0, at + 1).join(""))
    .filter((digits, at) => digits.length >= LEAST_DIGITS || at === groups.length - 1)
    .map((digits) => digits.slice(-7));
}

/** Fewer than nine digits in one run are more often an amount or an order's number. */
function isPersonalNumber(found: string): boolean {
  if (DATE.test(found) || YEARS.test(found) || AMOUNT.test(found)) return false;
  return /\D/.test(found) || found.length >= LEAST_DIGITS;
}

/** Words have no digits among their letters, and a name such as `plan_2024_v2` has no long run of both. */
function isKey(found: string): boolean {
  return found.split(/[_/+-]/).some((part) => part.length >= 12 && /\d/.test(part) && /[a-z]/i.test(part));
}
