import { cellOf } from "../../datasets/columns";
import type { Trace } from "../../ledger/calls";
import { isRecord, jsonValuesIn, parsedJson } from "../../text/json";
import { withoutCase, wordsIn } from "../../text/words";
import type { Brief } from "../brief";

/** The kinds of mistake in these results, the commonest first. A model sees a pattern better when it is counted. */
export function countsOf(brief: Brief, traces: readonly Trace[]): string[] {
  const labels = new Map([...new Set(brief.labels?.values())].map((label) => [withoutCase(label), label]));
  const counts = new Map<string, number>();
  for (const mistake of traces.flatMap((trace) => mistakesIn(brief, labels, trace)))
    counts.set(mistake, (counts.get(mistake) ?? 0) + 1);
  return [...counts]
    .sort(([, one], [, other]) => other - one)
    .map(([mistake, count]) => `${count} of ${traces.length}: ${mistake}`);
}

/** A kind names labels and fields and quotes nothing, so the rows that candidates are compared on may be counted too. */
function mistakesIn(brief: Brief, labels: ReadonlyMap<string, string>, { row, outcome }: Trace): string[] {
  if (outcome.status === "failed") return ["the evaluation failed"];
  const output = outcome.output?.trim();
  if (output === undefined || outcome.score === 1) return [];
  const expected = (brief.columns && cellOf(row, brief.columns.expected)) ?? "";
  const fields = parsedJson(expected);
  if (isRecord(fields)) return fieldMistakes(fields, jsonValuesIn(output).find(isRecord));

  const label = brief.labels?.get(row.id);
  if (label !== undefined) {
    const given = labels.get(withoutCase(output));
    if (given === undefined) return ["the output was not exactly one of the labels"];
    return withoutCase(given) === withoutCase(label) ? [] : [`${label} was taken for ${given}`];
  }
  // Where a critic or a looser check gives the score, other words than the expected ones are no mistake.
  const mustMatch = brief.checks?.some(
    ({ type, value, any, negate }) => type === "equals" && value === undefined && !any && !negate,
  );
  return mustMatch && expected && output !== expected ? [`the output ${departure(expected, output)}`] : [];
}

function fieldMistakes(
  expected: Record<string, unknown>,
  given: Record<string, unknown> | undefined,
): string[] {
  if (!given) return ["the output held no JSON object"];
  return Object.keys({ ...expected, ...given }).flatMap((name) => {
    if (!(name in given)) return `"${name}" was missing`;
    if (!(name in expected)) return `"${name}" was given, and not expected`;
    const [right, own] = [expected[name], given[name]];
    if (JSON.stringify(own) === JSON.stringify(right)) return [];
    const areTexts = typeof right === "string" && typeof own === "string";
    return `"${name}" ${areTexts ? departure(right, own) : "had another value"}`;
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
