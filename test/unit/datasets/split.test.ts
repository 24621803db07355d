import assert from "node:assert/strict";
import fc from "fast-check";
import { cellOf, DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { extendedSplit, sidesOf, type KeyedRow, type Split } from "../../../src/datasets/split";
import { SentCells, unitsOf } from "../../../src/datasets/units";
import type { Json } from "../../../src/record/row";
import { holdsOfMany } from "../../support/properties";

const NONE: Split = { sealed: [], searched: [] };

function keyed(values: Json[]): KeyedRow[] {
  const rows = values.map((value, index) => ({ id: `${index}`, value }));
  const units = unitsOf(new SentCells(rows, DEFAULT_COLUMNS), ["input"], []);
  return rows.map((row, at) => ({ ...row, unit: units[at] }));
}
const labelled = (label: string, count: number) =>
  keyed(Array.from({ length: count }, (_, index) => ({ input: `${label} ${index}`, expected: label })));
const splitOf = (rows: KeyedRow[], before = NONE, forced?: keyof Split) =>
  extendedSplit(
    before,
    rows,
    (row) => cellOf(row, "expected"),
    () => forced,
  );
const sealedAmong = (rows: KeyedRow[], split: Split) =>
  rows.filter(({ unit }) => sidesOf(split).get(unit) === "sealed").length;

describe("the split", () => {
  for (const sizes of [
    [10, 10],
    [90, 10],
    [7, 13, 41],
    Array<number>(20).fill(5),
    Array<number>(50).fill(1),
  ]) {
    it(`seals about 30% of each of ${sizes.length} labels, the first with ${sizes[0]} rows`, () => {
      const groups = sizes.map((size, index) => labelled(`label${index}`, size));
      const split = splitOf(groups.flat());
      assert.equal(split.sealed.length, Math.round(0.3 * groups.flat().length));
      for (const rows of groups) assert.ok(Math.abs(sealedAmong(rows, split) - 0.3 * rows.length) < 1);
    });
  }

  const rows = fc
    .array(fc.record({ input: fc.nat(80).map(String), expected: fc.constantFrom("a", "b", "c") }), {
      size: "medium",
    })
    .map(keyed);

  it("moves no row, however rows are added, removed, reordered or relabelled", () => {
    const movesNone = (versions: KeyedRow[][]) => {
      let split = NONE;
      for (const version of versions) {
        const before = sidesOf(split);
        split = splitOf(version, split);
        const after = sidesOf(split);
        for (const [unit, side] of before) assert.equal(after.get(unit), side);
        assert.ok(version.every(({ unit }) => after.has(unit)));
      }
      return split.sealed.length > 0 && split.searched.length > 0;
    };
    const histories = fc.array(rows, { minLength: 2, maxLength: 5 });
    return holdsOfMany(histories, movesNone, { share: 0.5, seed: 1, numRuns: 100 });
  });

  it("doesn't depend on the order of the file", () => {
    const isSameReversed = (some: KeyedRow[]) => {
      const split = splitOf(some);
      assert.deepEqual(splitOf(some.toReversed()), split);
      assert.deepEqual(new Set(sidesOf(split).keys()), new Set(some.map(({ unit }) => unit)));
      return split.sealed.length > 0 && split.searched.length > 0;
    };
    return holdsOfMany(rows, isSameReversed, { share: 0.5, seed: 2, numRuns: 100 });
  });

  it("fills the short side with new rows", () => {
    const all = labelled("air", 20);
    const split = splitOf(all, splitOf(all.slice(0, 12), NONE, "searched"));
    assert.deepEqual([sealedAmong(all.slice(0, 12), split), sealedAmong(all.slice(12), split)], [0, 6]);
  });

  it("never seals a row that was searched", () => {
    const all = labelled("air", 20);
    const searched = splitOf(all, splitOf(all), "searched");
    assert.equal(sealedAmong(all, splitOf(all, searched, "sealed")), 0);
  });

  it("hashes an input as saved splits have it", () => {
    assert.equal(keyed([" ABC "])[0].unit, "ba7816bf8f01cfea");
    const cells = new SentCells(keyed(["a-b c?"]), DEFAULT_COLUMNS);
    assert.deepEqual(cells.keysOf(["input", "notes"]), ["b5d4045c3f466fa9 -"]);
  });
});
