/** Each pattern finds one kind of value, and is bounded so that a long text takes no long time. */
const KINDS: [name: string, pattern: RegExp, isOne: (found: string) => boolean][] = [
  [
    "an email address",
    /[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){1,8}/gu,
    () => true,
  ],
  ["a phone or card number", /\+?\(?\d(?:[ .()-]{0,2}\d){6,22}/g, isPersonalNumber],
  ["a key", /[\w+/-]{16,}/g, isKey],
];

const DATE = /^(?:\d{4}[.-]\d\d?[.-]\d\d?|\d\d?[.-]\d\d?[.-]\d{4})(?: \d\d?)?$/;
const YEARS = /^[12]\d{3} ?- ?[12]\d{3}$/;

/** The email addresses, phone and card numbers and keys in a text: each in one spelling, with what it is. */
export function privateValuesIn(text: string): Map<string, string> {
  const values = KINDS.flatMap(([name, pattern, isOne]) =>
    (text.match(pattern) ?? []).filter(isOne).map((found) => [spellingOf(found), name] as const),
  );
  return new Map(values);
}

/** A number is the same however it is grouped, and with or without its country's code. */
function spellingOf(found: string): string {
  return /\p{L}/u.test(found) ? found.toLowerCase() : found.replace(/\D/g, "").slice(-7);
}

/** Fewer than nine digits in one run are more often an amount or an order's number. */
function isPersonalNumber(found: string): boolean {
  if (DATE.test(found) || YEARS.test(found) || /^\d+\.\d+$/.test(found)) return false;
  return /\D/.test(found) || found.length >= 9;
}

/** Words have no digits among their letters, and a name such as `plan_2024_v2` has no long run of both. */
function isKey(found: string): boolean {
  return found.split(/[_/+-]/).some((part) => part.length >= 12 && /\d/.test(part) && /[a-z]/i.test(part));
}
