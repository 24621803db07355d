import type { Check } from "../../datasets/checkSchema";
import { cellOf } from "../../datasets/columns";
import { compared, valueAt } from "../../evaluators/checks/compare";
import type { Trace } from "../../ledger/calls";
import { isRecord, jsonValuesIn, parsedJson } from "../../text/json";
import { withoutCase, wordsIn } from "../../text/words";
import type { Brief } from "../brief";

type Fields = Record<string, unknown>;

/**
 * The kinds of mistake in these results, the commonest first. A model sees a pattern better when it is counted.
 * A kind names labels and fields, and quotes nothing else of a row.
 */
export function countsOf(
  brief: Brief,
  traces: readonly Trace[],
  mayName: (field: string) => boolean = () => true,
): string[] {
  const labels = new Map([...new Set(brief.labels?.values())].map((label) => [withoutCase(label), label]));
  // Where a critic or a looser check gives the score, other words than the expected ones are no mistake.
  const match = brief.checks?.find(
    ({ type, value, any, negate }) =>
      (type === "equals" || type === "jsonFields") && value === undefined && !any && !negate,
  );
  const mistakesIn = ({ row, outcome }: Trace): string[] => {
    if (outcome.status === "failed") return ["the evaluation failed"];
    const output = outcome.output?.trim();
    const expected = brief.columns && cellOf(row, brief.columns.expected)?.trim();
    if (output === undefined || !expected || output === expected || outcome.score === brief.topScore)
      return [];
    const json = parsedJson(expected);
    if (isRecord(json)) {
      const given = jsonValuesIn(output).findLast(isRecord);
      return match ? [...new Set(fieldMistakes(match, json, given, mayName))] : [];
    }
    const label = labels.get(withoutCase(expected));
    if (label !== undefined) return labelMistakes(label, labels.get(withoutCase(output)));
    return match?.type === "equals" ? [`the output ${departure(expected, output)}`] : [];
  };

  const counts = new Map<string, number>();
  for (const mistake of traces.flatMap(mistakesIn)) counts.set(mistake, (counts.get(mistake) ?? 0) + 1);
  return [...counts]
    .sort(([, one], [, other]) => other - one)
    .map(([mistake, count]) => `${count} of ${traces.length}: ${mistake}`);
}

function labelMistakes(label: string, given: string | undefined): string[] {
  if (given === undefined) return ["the output was not exactly one of the labels"];
  return given === label ? [] : [`${label} was taken for ${given}`];
}

/** Only what the check itself holds against the output. */
function fieldMistakes(
  check: Check,
  expected: Fields,
  given: Fields | undefined,
  mayName: (field: string) => boolean,
): string[] {
  if (!given) return ["the output held no JSON object"];
  const paths =
    check.fields?.map((field) => field.split(".")) ??
    Object.keys({ ...expected, ...(!check.ignoreExtra && given) }).map((key) => [key]);
  return paths.flatMap((path) => {
    const [right, own] = [valueAt(expected, path), valueAt(given, path)];
    const name = path.every(mayName) ? `"${path.join(".")}"` : "another field";
    if (own === undefined) return `${name} was missing`;
    if (right === undefined) return `${name} was given, and not expected`;
    if (compared(check, right, own).score === 1) return [];
    const areTexts = typeof right === "string" && typeof own === "string";
    return `${name} ${areTexts ? departure(right, own) : "had another value"}`;
  });
}

/** How a text differs from the right one. */
function departure(expected: string, given: string): string {
  const bare = (text: string): string[] => wordsIn(withoutCase(text).replace(/\p{P}/gu, " "));
  const [right, own] = [bare(expected), bare(given)];
  const [hasAll, hasNoOther] = [isWithin(right, own), isWithin(own, right)];
  if (hasAll && hasNoOther) return "differed only in punctuation, spacing or case";
  if (hasAll) return "had every expected word, and more";
  if (hasNoOther) return "left out some of the expected words";
  return "had other words than expected";
}

/** Whether these words all come in those, in the same order. */
function isWithin(these: readonly string[], those: readonly string[]): boolean {
  return those.reduce((found, word) => found + Number(word === these[found]), 0) === these.length;
}
