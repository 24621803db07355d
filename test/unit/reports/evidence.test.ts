import assert from "node:assert/strict";
import type { RunEvent } from "../../../src/record/events";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE } from "../../../src/record/state";
import { evidenceDetails, evidenceFor, evidenceText } from "../../../src/reports/evidence";

/** Each candidate is a child of the one before, with its scores on the rows a, b and c, and on d, which was only shown. */
const LINEAGE: [text: string, reason: string | undefined, scores: number[]][] = [
  ["One.\nTwo.\nThree.", undefined, [0, 1, 0, 0]],
  ["Zero.\nOne.\nTwo.\nThree.", "It lacked a start.", [1, 0, 0, 1]],
  ["Zero.\nOne.\nThree.\nFour.", "Two misled.", [1, 1, 1, 1]],
  ["Zero.\nOne.\nUntried.\nThree.\nFour.", undefined, []],
];
const events: RunEvent[] = [
  { type: "planned", validationRowIds: [..."abc"] },
  ...[..."abcd"].map((id) => ({ type: "rowUsed" as const, row: { id, value: id } })),
  ...LINEAGE.flatMap(([text, reason, scores], at): RunEvent[] => [
    {
      type: "proposed",
      iteration: at,
      candidate: {
        id: `c${at}`,
        components: { text },
        parents: at ? [`c${at - 1}`] : [],
        origin: "reflection",
        reason,
      },
    },
    ...scores.map((score, row): RunEvent => ({
      type: "evaluated",
      iteration: at,
      candidateId: `c${at}`,
      rowId: "abcd"[row],
      outcome: { status: "scored", score, diagnostics: {} },
    })),
  ]),
];
const state = events.map((event) => ({ at: 0, event })).reduce(reduce, EMPTY_STATE);
const of = (added: string[], removed: string[] = [], run = state) =>
  evidenceFor(run, "c3", { component: "text", added, removed, lines: added });

describe("a hunk's evidence", () => {
  it("comes from the step that wrote it, on no row that was picked for being a failure", () => {
    const { steps, reasons, fixed, broken } = of(["Zero."]);
    assert.deepEqual([steps, reasons, fixed, broken], [["c1"], ["It lacked a start."], ["a"], ["b"]]);
    assert.equal(evidenceText(of(["Zero."])), "1 fixed, 1 broken");
  });

  it("says when it belongs to a group", () =>
    assert.equal(evidenceText(of([], ["Two."])), "2 fixed, 0 broken, with 1 other change"));

  it("is not shown where there is none", () => assert.equal(evidenceText(of(["Untried."])), undefined));

  it("is not shown once a reflection was written from the rows that it would count", () => {
    const shown = (number: number, rowIds: string[]) => ({
      number,
      rowIds,
      parentId: "c0",
      position: 0,
      usage: state.usage,
    });
    const run = { ...state, iterations: [shown(1, ["d"]), shown(2, ["b"])] };
    assert.equal(evidenceText(of(["Zero."], [], run)), "1 fixed, 1 broken");
    const fitted = of(["Four."], [], run);
    assert.deepEqual([evidenceText(fitted), fitted.fixed, fitted.reasons], [undefined, [], ["Two misled."]]);
    assert.match(String(evidenceDetails(fitted).fields), /written from the rows that it was scored on/);
  });
});
