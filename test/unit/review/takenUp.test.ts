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

describe("a winner that was accepted", () => {
  const SEED = "Sort each parcel. The depot opens at six.\nBe kind.\nWe close at ten.\nAnswer air or road.\n";
  const WINNER = `Sort each parcel by its label. The depot opens at six.\nWe close at ten.\nBe kind.\nAnswer air or road.\nUrgent parcels go by air.\nHeavy ones go by road.\nAsk when in doubt.\n`;
  const candidate = { id: "c0", components: { prompt: SEED }, parents: [], origin: "seed" as const };
  const state = reduce(EMPTY_STATE, { at: 0, event: { type: "proposed", iteration: 0, candidate } });
  const edits: [name: string, old: string, next: string][] = [
    ["a word in a changed paragraph", "at six", "at seven"],
    ["a word in a changed sentence", "its label", "its printed label"],
    ["a line among its new lines", "Heavy", "Mine.\nHeavy"],
    ["one of its new lines removed", "Heavy ones go by road.\n", ""],
    ["one of its new lines reworded", "Ask when", "Ask us when"],
    ["a word in a line that it moved", "Be kind", "Be very kind"],
  ];
  for (const [name, old, next] of edits)
    it(`stays so after ${name}`, () =>
      assert.ok(isTakenUp(state, { prompt: WINNER }, { prompt: WINNER.replace(old, next) })));

  it("is not so while a sentence of it is as in the seed", () =>
    assert.ok(!isTakenUp(state, { prompt: WINNER }, { prompt: WINNER.replace(" by its label", "") })));
});
