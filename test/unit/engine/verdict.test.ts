import assert from "node:assert/strict";
import fc from "fast-check";
import { fraction, seededRandom } from "../../../src/engine/random";
import { judge, type Unit } from "../../../src/engine/verdict/judge";
import { powerWarning } from "../../../src/engine/verdict/power";
import { leastWins, signFlipInterval, TIE_WEIGHT } from "../../../src/engine/verdict/signFlip";
import { pairsToRun, pairsToSetAside } from "../../../src/engine/verdict/size";
import { sum } from "../../../src/record/arithmetic";
import type { Basis, Setup } from "../../../src/record/events";
import { EMPTY_STATE } from "../../../src/record/state";

const times = <T>(count: number, value: T): T[] => Array<T>(count).fill(value);
const judged = (units: Unit[], attempt = 1, basis: Basis = "sealed") =>
  judge(units, { basis, attempt, searchGain: 0 }, seededRandom(1));
const unitsOf = (rows: number, fixed: number, broken = 0, leftOut = 0): Unit[] => [
  ...times(fixed, [{ seed: 0, finalist: 1 }]),
  ...times(broken, [{ seed: 1, finalist: 0 }]),
  ...times(leftOut, []),
  ...times(rows - fixed - broken - leftOut, [{ seed: 1, finalist: 1 }]),
];

describe("the sign-flip interval", () => {
  /** The share of all sign patterns whose total is at least the one seen. */
  function chanceOf(differences: number[]): number {
    const totals = differences.reduce((all, one) => all.flatMap((total) => [total + one, total - one]), [0]);
    return totals.filter((total) => total >= sum(differences) - 1e-9).length / totals.length;
  }

  it("holds exactly the gains that the test doesn't reject, where no total ties", () => {
    const lists = fc.array(
      fc.integer({ min: -5, max: 9 }).map((one) => one + Math.SQRT1_2),
      { minLength: 1, maxLength: 10 },
    );
    const property = fc.property(lists, fc.constantFrom(0.05, 0.0125), (differences, level) => {
      const interval = signFlipInterval(differences, level, seededRandom(1));
      const [lowest, highest] = interval ?? [-Infinity, Infinity];
      for (const gain of interval ? [0, lowest, highest, lowest - 0.001, highest + 0.001] : [-99, 99]) {
        const rejected = [1, -1].map(
          (sign) => chanceOf(differences.map((one) => sign * (one - gain))) <= level,
        );
        assert.deepEqual(rejected, [gain < lowest, gain > highest]);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it("confirms under 5% of equal sides on pass-or-fail rows, by exact count", () => {
    const chance = (wins: number, tries: number, each: number) =>
      sum(times(wins, 0).map((_, at) => Math.log((tries - at) / (at + 1)))) +
      wins * Math.log(each) +
      (tries - wins) * Math.log(1 - each);
    const upTo = (most: number) => Array.from({ length: most + 1 }, (_, at) => at);
    const falseWins = upTo(100).map((differing) => {
      const chances = upTo(differing).map((wins) => Math.exp(chance(wins, differing, 0.5)));
      const passes = (one: number, wins: number) =>
        wins >= leastWins(0.05) && sum(chances.slice(wins + 1)) + TIE_WEIGHT * one <= 0.05;
      return sum(chances.filter(passes));
    });
    for (const rows of [8, 12, 20, 36, 100])
      for (const share of [0.05, 0.1, 0.25, 0.5, 0.75, 0.95]) {
        const rate = sum(upTo(rows).map((count) => Math.exp(chance(count, rows, share)) * falseWins[count]));
        assert.ok(rate < 0.05, `${rate} on ${rows} rows, of which ${share} differ`);
      }
  });

  it("reads no gain into differences that cancel", () => {
    assert.deepEqual(signFlipInterval(times(12, 0), 0.05, seededRandom(1)), [0, 0]);
    assert.equal(judged(times(12, [{ seed: 0.3, finalist: 0.1 + 0.2 }])).status, "unconfirmed");
  });
});

describe("judge", () => {
  const cases: [
    rows: number,
    fixed: number,
    broken: number,
    leftOut: number,
    attempt: number,
    status: string,
  ][] = [
    [12, 4, 0, 0, 1, "unconfirmed"],
    [12, 5, 0, 0, 1, "confirmed"],
    [12, 5, 1, 0, 1, "unconfirmed"],
    [12, 6, 1, 0, 1, "confirmed"],
    [12, 8, 2, 0, 1, "confirmed"],
    [12, 7, 2, 0, 1, "unconfirmed"],
    [12, 1, 6, 0, 1, "worse"],
    [12, 0, 5, 0, 1, "worse"],
    [12, 6, 0, 0, 2, "unconfirmed"],
    [12, 7, 0, 0, 2, "confirmed"],
    [12, 7, 0, 0, 3, "unconfirmed"],
    [12, 8, 0, 0, 3, "confirmed"],
    [4, 4, 0, 0, 1, "unconfirmed"],
    [200, 5, 0, 0, 1, "confirmed"],
    [30, 20, 0, 3, 1, "confirmed"],
    [30, 20, 0, 4, 1, "unconfirmed"],
    [30, 0, 20, 4, 1, "unconfirmed"],
    [5, 0, 0, 5, 1, "unconfirmed"],
  ];
  for (const [rows, fixed, broken, leftOut, attempt, status] of cases) {
    it(`says ${status} on try ${attempt} for ${fixed} fixed, ${broken} broken and ${leftOut} left out of ${rows}`, () => {
      const verdict = judged(unitsOf(rows, fixed, broken, leftOut), attempt);
      assert.deepEqual(
        [verdict.status, verdict.rows, verdict.fixed, verdict.broken, verdict.leftOut, verdict.confidence],
        [status, rows - leftOut, fixed, broken, leftOut, 1 - 0.1 / attempt ** 2],
      );
    });
  }

  it("averages repeats first, so that they never count as rows", () => {
    const { status, gain, rows } = judged(
      times(
        4,
        [0, 0, 0, 1].map((seed) => ({ seed, finalist: 1 })),
      ),
    );
    assert.deepEqual([status, gain, rows], ["unconfirmed", 0.75, 4]);
  });

  it("confirms nothing on rows that were searched for want of others", () => {
    const { status, gain } = judged(unitsOf(12, 12), 1, "too-few");
    assert.deepEqual([status, gain], ["unconfirmed", 1]);
  });

  it("asks for enough rows to pass the next try at the same rate", () => {
    const rows = 12 + judged(unitsOf(12, 3)).rowsToSettle!;
    assert.equal(judged(unitsOf(rows, Math.round(rows / 4)), 2).status, "confirmed");
    assert.equal(judged(unitsOf(12, 1, 2)).rowsToSettle, undefined);
  });

  it("asks for the rows that would show the least gain worth having, where it measured less", () => {
    const { gainToSettle, rowsToSettle } = judged(unitsOf(36, 5, 4));
    assert.equal(gainToSettle, 0.05);
    assert.ok(rowsToSettle! > 400 && rowsToSettle! < 500, String(rowsToSettle));
    assert.equal(judged(unitsOf(200, 3, 2)).rowsToSettle, undefined);
  });

  const scores: [name: string, rows: number, score: (draw: number) => number][] = [
    ["pass-or-fail", 30, (draw) => Number(draw < 0.7)],
    ["continuous", 12, (draw) => draw],
    ["skewed", 12, (draw) => -(Math.log(1 - draw) ** 2)],
  ];
  for (const [name, rows, score] of scores) {
    it(`confirms about one in twenty at most of equal sides with ${name} scores`, () => {
      const random = seededRandom(rows);
      const unit = () => [{ seed: score(fraction(random)), finalist: score(fraction(random)) }];
      const statuses = Array.from({ length: 300 }, () => judged(Array.from({ length: rows }, unit)).status);
      // Two standard errors above 5%.
      assert.ok(statuses.filter((status) => status === "confirmed").length <= 22);
    });
  }
});

describe("the verdict's size", () => {
  const planned: [Basis, rows: number, calls: number, pairs: number][] = [
    ["sealed", 30, 12, 1],
    ["sealed", 30, 400, 30],
    ["sealed", 6, 400, 18],
    ["sealed", 1000, 100_000, 200],
    ["inputs", 1, 50, 6],
    ["inputs", 3, 400, 9],
  ];
  for (const [basis, rows, calls, pairs] of planned) {
    it(`sets aside ${pairs} pairs of ${calls} calls for ${rows} rows (${basis})`, () => {
      assert.equal(pairsToSetAside(basis, rows, calls), pairs);
    });
  }

  it("never overspends, runs the pairs that it can pay for, and repeats every row alike", () => {
    const bases = fc.constantFrom<Basis>("sealed", "inputs", "too-few");
    const property = fc.property(
      bases,
      fc.integer({ min: 1, max: 300 }),
      fc.nat(900),
      (basis, rows, calls) => {
        const pairs = pairsToRun(basis, rows, pairsToSetAside(basis, rows, 900), calls, undefined);
        assert.ok(2 * pairs <= calls && (pairs < rows || pairs % rows === 0));
        assert.ok(pairs >= Math.min(rows, Math.floor(calls / 2), 32), "Too few pairs are run.");
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it("repeats sealed rows only where there may be noise", () => {
    assert.deepEqual(
      [0, 0.1, undefined].map((noise) => pairsToRun("sealed", 6, 18, 99, noise)),
      [6, 18, 18],
    );
  });
});

describe("the early warning", () => {
  const [strong, weak] = [
    [...times(10, 1), 0, 0],
    [...times(4, 1), ...times(8, 0)],
  ];
  const cases: [
    name: string,
    Partial<Setup>,
    scores: number[],
    pairs: number,
    attempt: number,
    lacks?: string,
  ][] = [
    ["a strong seed on 12 rows", {}, strong, 12, 1, "rows"],
    ["a weak seed on 12 rows", {}, weak, 12, 1],
    ["a weak seed on its fifth try", {}, weak, 12, 5, "rows"],
    ["a strong seed on 60 rows", { sealedRows: 60 }, strong, 60, 1],
    ["a budget for 12 of 60 rows", { sealedRows: 60 }, strong, 12, 1, "budget"],
    ["3 rows, which no budget would help", { sealedRows: 3 }, weak, 2, 1, "rows"],
    ["passes and fails with no declared range", { range: undefined }, strong, 12, 1, "rows"],
    ["an open scale", { range: undefined }, [1, 1, 1, 1, 7], 12, 1],
    ["too few rows to seal", { basis: "too-few", sealedRows: 0 }, weak, 12, 1, "rows"],
    ["four pairs of runs", { basis: "inputs", sealedRows: 0 }, weak, 4, 1, "budget"],
  ];
  for (const [name, changes, scores, pairs, attempt, lacks] of cases) {
    it(`${lacks ? `asks for more ${lacks}` : "is silent"} with ${name}`, () => {
      const setup = { basis: "sealed", sealedRows: 12, range: [0, 1], ...changes } as Setup;
      const sample = scores.map((score, index) => ({
        row: { id: `${index}`, value: index },
        outcome: { status: "scored" as const, score, diagnostics: {} },
      }));
      assert.equal(powerWarning({ ...EMPTY_STATE, setup }, sample, pairs, attempt)?.lacks, lacks);
    });
  }
});
