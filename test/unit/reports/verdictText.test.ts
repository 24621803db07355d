import assert from "node:assert/strict";
import type { Verdict } from "../../../src/record/events";
import { EMPTY_STATE, type RunState } from "../../../src/record/state";
import { resultSentence, verdictText } from "../../../src/reports/verdictText";

const CONFIRMED: Verdict = {
  status: "confirmed",
  basis: "sealed",
  gain: 0.18,
  interval: [0.07, 0.29],
  confidence: 0.9,
  attempt: 1,
  rows: 30,
  fixed: 7,
  broken: 1,
  leftOut: 0,
  searchGain: 0.24,
};

describe("the verdict's sentence", () => {
  it("gives the gain, the interval, and the rows fixed and broken", () => {
    assert.equal(
      verdictText(CONFIRMED, "percent"),
      "Better: +18 points (90% interval +7 to +29) on 30 rows the search never saw. 7 fixed, 1 broken.",
    );
  });

  it("keeps any other scale as it is", () => {
    const text = verdictText({ ...CONFIRMED, gain: 1234.5, interval: [0.00123, 2000] }, "plain");
    assert.match(text, /^Better: \+1230 \(90% interval \+0\.00123 to \+2000\)/);
  });

  for (const [gain, interval, said] of [
    [61.7, [54.2, 69], "62.7× the speed (90% interval 55.2× to 70×)"],
    [0.04, [0.0003, 0.08], "1.04× the speed (90% interval 1.0003× to 1.08×)"],
    [-0.9, [-1.2, -0.002], "0.1× the speed (90% interval 0× to 0.998×)"],
  ] as [number, [number, number], string][])
    it(`says a speed gain of ${gain} as a multiple of the seed's`, () => {
      const text = verdictText({ ...CONFIRMED, gain, interval }, "speed");
      assert.equal(/: (.*\))/.exec(text)?.[1], said);
    });

  const open = { status: "unconfirmed" } as const;
  const cases: [Partial<Verdict>, RegExp][] = [
    [
      { status: "worse", gain: -0.01, interval: [-0.02, -0.004] },
      /^Worse: −1 point \(90% interval −2 to −0\.4\)/,
    ],
    [{ ...open, rowsToSettle: 14 }, /^Can't tell: .* could be chance.* About 50 new rows/],
    [
      { ...open, rowsToSettle: 90, gainToSettle: 0.05 },
      /300 new rows would show a true gain of \+5 points\./,
    ],
    [
      { status: "confirmed", gain: 0.02, interval: [0.01, 0.03], rows: 30, fixed: 25, broken: 5 },
      /25 fixed, 5 broken\. That shows a gain on typical rows, and not .* on one row in 10,/,
    ],
    [{ status: "confirmed", gain: 0.2, rows: 30, fixed: 25, broken: 5 }, /5 broken\.$/],
    [{ status: "confirmed", gain: 0.03, rows: 200, fixed: 6, broken: 0 }, /0 broken\.$/],
    [{ ...open, rowsToSettle: 9000 }, /thousands more/],
    [{ ...open, interval: null, rows: 1 }, /\+18 points on 1 row the/],
    [{ basis: "inputs" }, /^Better, on these inputs only: .* in 30 fresh pairs of runs\.$/],
    [
      { ...open, basis: "inputs", rowsToSettle: 1 },
      /^Can't tell, on these inputs only: .* 1 more pair would/,
    ],
    [{ ...open, basis: "too-few" }, /^Can't tell: there are too few rows to seal.*\+7 to \+29/],
    [{ leftOut: 2 }, /2 more could not be scored/],
    [{ ...open, leftOut: 10, obstacle: "failures" }, /^Can't tell: 10 of 40 sealed rows could not be scored/],
    [{ ...open, gain: null, obstacle: "budget" }, /^Can't tell: the budget left too little.*may be luck/],
    [{ ...open, gain: null, obstacle: "interrupted" }, /^Can't tell: the run ended before/],
    [{ attempt: 2, confidence: 0.975 }, /97\.5% interval.*try 2 .* tested at 1\.25% and not 5%/],
    [{ uses: 4 }, /These rows have been used for 4 tests in all\.$/],
    [{ repeated: true }, /its verdict stands\.$/],
  ];
  for (const [changes, expected] of cases) {
    it(`words ${JSON.stringify(changes)}`, () => {
      assert.match(verdictText({ ...CONFIRMED, ...changes }, "percent"), expected);
    });
  }

  const cells = new Map([["row", { total: 2, scored: 1, failed: 0, position: 0 }]]);
  const seed = { id: "c0", components: {}, parents: [], origin: "seed" as const, admitted: true, cells };
  const runs: [Partial<RunState>, RegExp][] = [
    [{}, /^No result/],
    [{ candidates: [seed], validationRowIds: ["row"] }, /^No change: .* scored 2\.$/],
    [
      { candidates: [seed], ending: { status: "failed", stopReason: "error", error: "No key." } },
      /^Failed: No key\.$/,
    ],
  ];
  for (const [state, expected] of runs) {
    it(`ends a run that has no verdict with ${String(expected)}`, () => {
      assert.match(resultSentence({ ...EMPTY_STATE, ...state }), expected);
    });
  }
});
