import assert from "node:assert/strict";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE } from "../../../src/record/state";
import { isTakenUp } from "../../../src/review/takenUp";

describe("a winner", () => {
  const state = reduce(EMPTY_STATE, {
    at: 0,
    event: {
      type: "proposed",
      iteration: 0,
      candidate: { id: "c0", components: { prompt: "a\nb\nc\n" }, parents: [], origin: "seed" },
    },
  });
  const cases: [winner: string, today: string, isTaken: boolean][] = [
    ["A b c d", "A b c d", true],
    ["A b c d", "A b c d mine", true],
    ["A b c d", "mine A B c d", true],
    ["A b c d", "A b c mine d", true],
    ["a c", "a c mine", true],
    ["A b c d", "a b c", false],
    ["A b c d", "a b c d", false],
    ["A b c d", "a b c mine", false],
    ["a c", "a b c mine", false],
    ["a c", "other", false],
  ];
  const textOf = (lines: string) => ({ prompt: `${lines.replaceAll(" ", "\n")}\n` });
  for (const [winner, today, isTaken] of cases)
    it(`"${winner}" of the seed "a b c" is ${isTaken ? "" : "not "}taken up in "${today}"`, () =>
      assert.equal(isTakenUp(state, textOf(winner), textOf(today)), isTaken));
});
