import type { Check } from "../../datasets/checkSchema";
import { sum } from "../../record/arithmetic";
import { clip } from "../../text/clip";
import { withLineFeeds } from "../../text/decode";
import { isRecord } from "../../text/json";
import { asTyped, withoutCase } from "../../text/words";

export interface Comparison {
  /** From 0 to 1. */
  score: number;
  /** What differs, each as a clause. */
  faults: string[];
}

type Leniency = Pick<Check, "ignoreCase" | "ignoreOrder" | "ignoreExtra">;
export type Path = readonly string[];

const SHOWN_VALUE = 300;

/** How much of an expected JSON value another has. Each field has an equal share, and a list's items divide theirs. */
export function compared(rules: Leniency, wanted: unknown, got: unknown, at: Path = []): Comparison {
  if (isRecord(wanted) && isRecord(got)) return comparedFields(rules, wanted, got, leavesOf(wanted), at);
  if (Array.isArray(wanted) && Array.isArray(got)) return comparedLists(rules, wanted, got, at);
  const read = typeof wanted === "string" ? comparable(rules, wanted) : undefined;
  if (read && typeof got === "string" ? read(got) === read(wanted as string) : wanted === got)
    return { score: 1, faults: [] };
  return { score: 0, faults: [`${nameOf(at)} must be ${shown(wanted)}, and is ${shown(got)}`] };
}

/** An invented field counts as one more that is wrong. */
export function comparedFields(
  rules: Leniency,
  wanted: unknown,
  got: unknown,
  paths: readonly Path[],
  at: Path = [],
): Comparison {
  const fields = paths.map((path) =>
    compared(rules, valueAt(wanted, path), valueAt(got, path), [...at, ...path]),
  );
  const invented = rules.ignoreExtra ? [] : inventedIn(wanted, got, at);
  const count = fields.length + invented.length;
  return {
    score: count === 0 ? 1 : sum(fields.map(({ score }) => score)) / count,
    faults: [
      ...fields.flatMap(({ faults }) => faults),
      ...invented.map((path) => `${nameOf(path)} was not asked for`),
    ],
  };
}

function comparedLists(rules: Leniency, wanted: unknown[], got: unknown[], at: Path): Comparison {
  const table = wanted.map((item) =>
    got.map((other, place) => compared(rules, item, other, [...at, String(place)])),
  );
  const { pairs, missing, extra } = paired(table, got.length);
  const anyOrder = sum(pairs.map(({ score }) => score));
  const earned = rules.ignoreOrder ? anyOrder : bestInOrder(table);
  const longer = Math.max(wanted.length, got.length);
  const score = longer === 0 ? 1 : earned / longer;
  const faults = [
    ...pairs.flatMap(({ faults }) => faults),
    ...missing.map((place) => `${nameOf(at)} lacks ${shown(wanted[place])}`),
    ...extra.map((place) => `${nameOf(at)} must not have ${shown(got[place])}`),
    ...(anyOrder - earned > 1e-9 ? [`${nameOf(at)} must be in the order ${shown(wanted)}`] : []),
  ];
  return { score, faults };
}

/** Pairs what was wanted, in the table's lines, with what was given, in its columns: the likest first, and each once. */
export function paired(
  table: readonly (readonly Comparison[])[],
  columns: number,
): { pairs: Comparison[]; missing: number[]; extra: number[] } {
  const [missing, extra] = [new Set(table.keys()), new Set(Array(columns).keys())];
  // Where two lines fit a column equally well, it goes to the one that fits others less.
  const fits = table.map((cells) => sum(cells.map(({ score }) => score)));
  const pairs = table
    .flatMap((cells, line) => cells.flatMap((cell, column) => (cell.score > 0 ? { cell, line, column } : [])))
    .sort(
      (one, other) => other.cell.score - one.cell.score || (fits[one.line] ?? 0) - (fits[other.line] ?? 0),
    )
    .filter(({ line, column }) => missing.has(line) && extra.delete(column) && missing.delete(line))
    .map(({ cell }) => cell);
  return { pairs, missing: [...missing], extra: [...extra] };
}

/** The most that pairs can earn without crossing, so that one missing item doesn't make all after it wrong. */
function bestInOrder(table: readonly (readonly Comparison[])[]): number {
  let above: number[] = [];
  for (const cells of table) {
    const best = [0];
    for (const [column, { score }] of cells.entries())
      best.push(Math.max(best[column] ?? 0, above[column + 1] ?? 0, (above[column] ?? 0) + score));
    above = best;
  }
  return above.at(-1) ?? 0;
}

/** A null states nothing, and a strict schema makes a model write one for each field that it has no value for. */
function inventedIn(wanted: unknown, got: unknown, at: Path): Path[] {
  if (!isRecord(wanted) || !isRecord(got)) return [];
  return Object.entries(got).flatMap(([key, value]) => {
    if (!Object.hasOwn(wanted, key)) return value === null ? [] : [[...at, key]];
    return hasFields(wanted[key]) ? inventedIn(wanted[key], value, [...at, key]) : [];
  });
}

function leavesOf(object: Record<string, unknown>): Path[] {
  return Object.entries(object).flatMap(([key, value]) =>
    hasFields(value) ? leavesOf(value).map((path) => [key, ...path]) : [[key]],
  );
}

export function valueAt(value: unknown, [key, ...rest]: Path): unknown {
  if (key === undefined) return value;
  const holds = typeof value === "object" && value !== null && Object.hasOwn(value, key);
  return holds ? valueAt((value as Record<string, unknown>)[key], rest) : undefined;
}

/** How texts are read when they are set against `expected`. One with no word in it is about the marks themselves. */
export function comparable({ ignoreCase }: Leniency, expected: string): (text: string) => string {
  const hasWords = /[\p{L}\p{N}]/u.test(expected);
  return (text) => {
    const typed = exact(hasWords ? asTyped(text) : text);
    return ignoreCase ? withoutCase(typed) : typed;
  };
}

export function exact(text: string): string {
  return withLineFeeds(text).normalize().trim();
}

function hasFields(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && Object.keys(value).length > 0;
}

function nameOf(path: Path): string {
  return path.join(".") || "the output";
}

function shown(value: unknown): string {
  return value === undefined ? "missing" : clip(JSON.stringify(value), SHOWN_VALUE);
}
