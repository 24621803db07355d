import assert from "node:assert/strict";
import type { RunEvent } from "../../../src/record/events";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE } from "../../../src/record/state";
import { breakdown } from "../../../src/reports/panel/breakdown";
import { sliceWarnings } from "../../../src/reports/slices";

type Line = [expected: string, language: string, seedSays: string, leaderSays: string | undefined];

/** A run in which c1 leads. An output that is undefined failed. */
function runOf(lines: Line[]) {
  const setup = {
    strategy: "default",
    frontier: "instance",
    basis: "sealed",
    mode: "generalize",
    sealedRows: 0,
  } as const;
  const events: RunEvent[] = [
    { type: "started", setup: { ...setup, limits: {}, drafted: [], range: [0, 1] } },
    ...["c0", "c1"].map((id): RunEvent => ({
      type: "proposed",
      iteration: 0,
      candidate: { id, components: { prompt: id }, parents: [], origin: "seed" },
    })),
    ...lines.flatMap(([expected, language, ...outputs], at): RunEvent[] => [
      {
        type: "rowUsed",
        row: { id: `r${at}`, value: { input: "x".repeat(100 + at), expected, language, age: at } },
      },
      ...outputs.map((output, side): RunEvent => ({
        ...{ type: "evaluated", iteration: 0, candidateId: `c${side}`, rowId: `r${at}` },
        outcome:
          output === undefined
            ? { status: "failed", error: "It crashed.", diagnostics: {} }
            : { status: "scored", score: Number(output === expected), output, diagnostics: {} },
      })),
    ]),
    { type: "led", candidateId: "c1" },
  ];
  const state = events.reduce((before, event) => reduce(before, { at: 0, event }), EMPTY_STATE);
  const by = (column?: string) =>
    breakdown(state, { ids: ["c0", "c1"], shownId: "c1", column }, (position) =>
      Promise.resolve(events[position]),
    );
  return { state, by };
}

const times = (count: number, line: Line) => Array<Line>(count).fill(line);
const MIXED = [
  ...times(5, ["spam", "en", "not spam", "spam"]),
  ...times(1, ["spam", "de", "spam", "It is NOT spam."]),
  ...times(1, ["not spam", "de", "not spam", "Not spam!"]),
  ...times(1, ["not spam", "de", "not spam", undefined]),
  ...times(4, ["not spam", "en", "not spam", "not spam"]),
];

describe("slices", () => {
  it("warn of a part that got worse while the whole got better", () => {
    assert.deepEqual(sliceWarnings(runOf(MIXED).state)[0].split(/(?<=\.) /), [
      "The whole got better, but 2 slices got worse.",
      'Where language is "de" (3 rows), the score went from 100% to 0%: 0 fixed, 3 broken.',
      'Where expected is "not spam" (6 rows), the score went from 100% to 66.7%: 0 fixed, 2 broken.',
    ]);
  });

  it("give no warning for one row, or where the whole is no better", () => {
    assert.deepEqual(sliceWarnings(runOf(MIXED.slice(0, 6)).state), []);
    assert.deepEqual(sliceWarnings(runOf(MIXED.slice(4)).state), []);
  });

  it("go by any column: by value, or in thirds of a number or a length", async () => {
    const { by } = runOf(MIXED);
    const valuesBy = async (column: string) =>
      (await by(column)).slices.map(({ value, change }) => `${value}: ${change}`);
    assert.deepEqual((await by()).columns, ["expected", "language", "input", "age"]);
    assert.deepEqual(await valuesBy("language"), ["de: −100", "en: +56"]);
    assert.deepEqual(await valuesBy("age"), ["4 to 7: −50", "8 to 11: 0", "0 to 3: +100"]);
    assert.equal((await valuesBy("input"))[0], "104 to 107 characters: −50");
  });
});

describe("the confusion matrix", () => {
  it("counts a label in other words, and keeps refused and failed answers off its diagonal", async () => {
    const { given, lines } = (await runOf(MIXED).by()).confusion!;
    assert.deepEqual(given, ["not spam", "spam", "(no label)", "(failed)"]);
    assert.deepEqual(
      lines.map(({ label, cells }) => [label, ...cells.map(({ length }) => length)]),
      [
        ["not spam", 4, 0, 1, 1],
        ["spam", 1, 5, 0, 0],
      ],
    );
  });

  it("is left out where the answers are no labels", async () => {
    const { by } = runOf(Array.from({ length: 8 }, (_, at): Line => [`Answer ${at}`, "en", "a", "b"]));
    assert.equal((await by()).confusion, undefined);
  });
});
