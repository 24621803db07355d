import { cellOf } from "../../datasets/columns";
import type { Trace } from "../../ledger/calls";
import { isRecord, jsonValuesIn, parsedJson } from "../../text/json";
import type { Brief } from "../brief";

/** The kinds of mistake in these results, the commonest first. A model sees a pattern better when it is counted. */
export function countsOf(brief: Brief, traces: readonly Trace[]): string[] {
  const counts = new Map<string, number>();
  for (const mistake of traces.flatMap((trace) => mistakesIn(brief, trace)))
    counts.set(mistake, (counts.get(mistake) ?? 0) + 1);
  return [...counts]
    .sort(([, one], [, other]) => other - one)
    .map(([mistake, count]) => `${count} of ${traces.length}: ${mistake}`);
}

function mistakesIn({ labels, columns }: Brief, { row, outcome }: Trace): string[] {
  if (outcome.status === "failed") return ["the evaluation failed"];
  const output = outcome.output?.trim();
  if (output === undefined || outcome.score === 1) return [];
  const expected = parsedJson((columns && cellOf(row, columns.expected)) ?? "");
  if (isRecord(expected)) return fieldMistakes(expected, jsonValuesIn(output).find(isRecord));

  const label = labels?.get(row.id);
  if (label === undefined || output.toLowerCase() === label.toLowerCase()) return [];
  const given = [...(labels?.values() ?? [])].find((other) => other.toLowerCase() === output.toLowerCase());
  return [
    given === undefined ? "the output was not exactly one of the labels" : `${label} was taken for ${given}`,
  ];
}

function fieldMistakes(
  expected: Record<string, unknown>,
  given: Record<string, unknown> | undefined,
): string[] {
  if (!given) return ["the output held no JSON object"];
  return Object.keys({ ...expected, ...given }).flatMap((name) => {
    if (!(name in given)) return `"${name}" was missing`;
    if (!(name in expected)) return `"${name}" was given, and not expected`;
    return JSON.stringify(given[name]) === JSON.stringify(expected[name])
      ? []
      : `"${name}" had another value`;
  });
}
