import type { Row } from "../record/row";
import { SEALED_SHARE } from "../record/verdict";

/** Which units are sealed. Both lists only grow, and a unit that is on both is searched. */
export interface Split {
  sealed: readonly string[];
  searched: readonly string[];
}

export type Side = keyof Split;
export type KeyedRow = Row & { unit: string };

/** A label with fewer inputs can't have its own share. */
const LEAST_IN_A_GROUP = 4;

export function plainOf(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

export function sidesOf({ sealed, searched }: Split): Map<string, Side> {
  return new Map([
    ...sealed.map((unit) => [unit, "sealed"] as const),
    ...searched.map((unit) => [unit, "searched"] as const),
  ]);
}

/**
 * The split with a side for every row. A row never leaves the side that it has, except to be searched.
 * New rows fill whichever side is short, within each label, in the order of their hashes.
 */
export function extendedSplit(
  split: Split,
  rows: readonly KeyedRow[],
  labelOf: (row: Row) => string | undefined,
  forcedSide: (row: KeyedRow) => Side | undefined,
): Split {
  const before = sidesOf(split);
  const sides = new Map(before);
  for (const row of rows) {
    const side = forcedSide(row);
    if (side && sides.get(row.unit) !== "searched") sides.set(row.unit, side);
  }

  const groups = groupsOf(rows, labelOf);
  const sealedIn = (units: readonly string[]): number =>
    units.filter((unit) => sides.get(unit) === "sealed").length;
  const waiting = groups.map((units) => ({
    lacking: SEALED_SHARE * units.length - sealedIn(units),
    units: units
      .filter((unit) => !sides.has(unit))
      .sort()
      .reverse(),
  }));
  // One at a time to the label that is shortest of its share, so that rounding doesn't add up over labels.
  for (
    let left = Math.round(SEALED_SHARE * groups.flat().length) - sealedIn(groups.flat());
    left > 0;
    left--
  ) {
    let shortest: (typeof waiting)[number] | undefined;
    for (const group of waiting)
      if (group.units.length > 0 && group.lacking > (shortest?.lacking ?? -Infinity)) shortest = group;
    const unit = shortest?.units.pop();
    if (!shortest || unit === undefined) break;
    sides.set(unit, "sealed");
    shortest.lacking--;
  }
  for (const { units } of waiting) for (const unit of units) sides.set(unit, "searched");

  const newly = (side: Side): string[] =>
    [...sides].flatMap(([unit, now]) => (now === side && before.get(unit) !== side ? unit : [])).sort();
  return {
    sealed: [...split.sealed, ...newly("sealed")],
    searched: [...split.searched, ...newly("searched")],
  };
}

/** The inputs by label, in an order that the file's own can't change. Rare labels and free text form one group. */
function groupsOf(rows: readonly KeyedRow[], labelOf: (row: Row) => string | undefined): string[][] {
  const labels = new Map<string, string>();
  for (const row of rows) {
    const label = labelOf(row)?.trim().toLowerCase() ?? "";
    if (label <= (labels.get(row.unit) ?? label)) labels.set(row.unit, label);
  }
  const byLabel = new Map<string, string[]>();
  for (const [unit, label] of labels) if (!byLabel.get(label)?.push(unit)) byLabel.set(label, [unit]);
  const groups = [...byLabel].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, units]) => units);
  const isRare = ({ length }: string[]): boolean => length < LEAST_IN_A_GROUP;
  return [...groups.filter((units) => !isRare(units)), groups.filter(isRare).flat()];
}
