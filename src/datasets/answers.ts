import { literalList, textOfItem } from "../text/lists";
import type { Check } from "./checkSchema";

/** The answers that a check takes for right. With `any`, a list holds several, and without it a list is one. */
export function rightAnswersIn({ any }: Pick<Check, "any">, expected: string): string[] {
  return (any ? literalList(expected)?.map(textOfItem) : undefined) ?? [expected];
}

/** The texts that a `contains` check wants all of. A cell such as `[1]` is a text itself. */
export function requiredTextsIn({ value, any }: Pick<Check, "value" | "any">, expected: string): string[] {
  const list = any ? undefined : literalList(expected);
  const isList =
    value === undefined
      ? list?.length && list.every((item) => typeof item === "string")
      : Array.isArray(value);
  return list && isList ? list.map(textOfItem) : [expected];
}

/** A right output, from the expected cell that these checks read. Undefined if the cell only lists parts of one. */
export function outputIn(cell: string, checks: readonly Check[]): string | undefined {
  const readers = checks.filter(({ value }) => value === undefined);
  if (readers.some((check) => check.type === "contains" && requiredTextsIn(check, cell)[0] !== cell))
    return undefined;
  return rightAnswersIn({ any: readers.some(({ any }) => any) }, cell)[0];
}
