import assert from "node:assert/strict";
import { cellOf, columnNames, likeliestFirst } from "../../../src/datasets/columns";
import type { Json } from "../../../src/record/row";

const rowOf = (value: Json) => ({ id: "id", value });

describe("columns", () => {
  it("offers usual names first, then the columns with the most text", () => {
    const rows = [
      rowOf({ id: "T-1", Opened: "2026-01-05 10:00", Team: "billing", Ticket: "Charged twice", Label: "a" }),
    ];
    const names = columnNames(rows);
    assert.deepEqual(likeliestFirst("input", names, rows), ["Ticket", "Team", "id", "Label", "Opened"]);
    assert.equal(likeliestFirst("expected", names, rows)[0], "Label");
  });

  const cells: [Json, string, string | undefined][] = [
    [{ Input: "loose", input: "exact" }, "input", "exact"],
    [{ " Input ": "loose" }, "input", "loose"],
    [{ input: "" }, "input", ""],
    [{ expected: 0 }, "expected", "0"],
    [{ expected: { tags: ["a"] } }, "expected", '{"tags":["a"]}'],
    [{ expected: null }, "expected", undefined],
    [{}, "constructor", undefined],
    ["bare", "input", "bare"],
    ["bare", "expected", undefined],
    [["a"], "0", undefined],
    [null, "input", undefined],
  ];
  for (const [value, column, cell] of cells) {
    it(`reads ${column} of ${JSON.stringify(value)} as ${JSON.stringify(cell)}`, () => {
      assert.equal(cellOf(rowOf(value), column), cell);
    });
  }

  it("lists each name once, in order of appearance", () => {
    const values: Json[] = [{ b: 1, a: 2 }, "bare", 7, { a: 3, c: 4 }];
    assert.deepEqual(columnNames(values.map(rowOf)), ["b", "a", "input", "c"]);
  });
});
