import assert from "node:assert/strict";
import { fraction, seededRandom } from "../../../src/engine/random";
import { leastTies } from "../../../src/engine/verdict/bounded";
import { judge, type Question, type Unit } from "../../../src/engine/verdict/judge";
import { sum } from "../../../src/record/arithmetic";
import type { Metric } from "../../../src/record/events";
import { contrastOf, scoreBy, type Result, type ResultPair } from "../../../src/record/metrics";
import { favoursSeed } from "../../../src/record/verdict";

const times = <T>(count: number, item: T): T[] => Array.from({ length: count }, () => item);
const near = (one: number, other: number, within = 1e-5) =>
  assert.ok(Math.abs(one - other) < within, `${one} is not ${other}`);

const unitsWith = (fixed: number, broken: number, rows: number, tally = {}): Unit[] =>
  [...times(fixed, [0, 1]), ...times(broken, [1, 0]), ...times(rows - fixed - broken, [1, 1])].map(
    ([seed, finalist]) => [{ seed, finalist, tallies: [tally, tally] }],
  );
const verdictOn = (units: Unit[], question: Partial<Question>) =>
  judge(units, { basis: "sealed", attempt: 1, searchGain: 0, ...question }, seededRandom(1));

function chanceOf(count: number, tries: number, chance: number): number {
  const ways = Array.from({ length: count }, (_, at) => (tries - at) / (at + 1)).reduce(
    (all, one) => all * one,
    1,
  );
  return ways * chance ** count * (1 - chance) ** (tries - count);
}

describe("the bounded interval", () => {
  it("is Clopper and Pearson's where rows only break", () => {
    for (const broken of [0, 1, 4]) {
      const [lowest] = verdictOn(unitsWith(0, broken, 40), { margin: 0.05 }).interval!;
      near(sum(times(broken + 1, 0).map((_, count) => chanceOf(count, 40, -lowest))), 0.05);
    }
  });

  it("never takes a few ties for proof", () => {
    const needed = leastTies(0.05, 1, 0.05);
    const statuses = [needed - 1, needed].map(
      (rows) => verdictOn(unitsWith(0, 0, rows), { margin: 0.05 }).status,
    );
    assert.deepEqual([needed, ...statuses], [59, "unconfirmed", "no-worse"]);
  });

  it("passes a text that loses exactly the margin in at most 5% of all possible tests", () => {
    const [rows, margin] = [30, 0.1];
    const passing: [number, number][] = [];
    for (let fixed = 0; fixed <= rows; fixed++)
      for (let broken = 0; fixed + broken <= rows; broken++)
        if (verdictOn(unitsWith(fixed, broken, rows), { margin }).interval![0] > -margin)
          passing.push([fixed, broken]);
    const rates = [0, 0.02, 0.1, 0.25, 0.44].map((fixes) =>
      sum(
        passing.map(
          ([fixed, broken]) =>
            chanceOf(fixed, rows, fixes) * chanceOf(broken, rows - fixed, (fixes + margin) / (1 - fixes)),
        ),
      ),
    );
    assert.ok(Math.max(...rates) <= 0.05 && Math.max(...rates) > 0.03, String(rates));
  });

  it("gives each status, and hands back the seed where the loss is shown or past the margin", () => {
    const ruling = (fixed: number, broken: number, rows: number) => {
      const verdict = verdictOn(unitsWith(fixed, broken, rows), { margin: 0.05 });
      return `${verdict.status}, ${favoursSeed(verdict) ? "seed" : "finalist"}`;
    };
    assert.equal(ruling(6, 0, 36), "confirmed, finalist");
    assert.equal(ruling(3, 0, 36), "no-worse, finalist");
    assert.equal(ruling(1, 3, 40), "unconfirmed, finalist");
    assert.equal(ruling(1, 3, 36), "unconfirmed, seed");
    assert.equal(ruling(0, 8, 200), "worse, seed");
  });

  it("asks for about as many rows as would settle it", () => {
    const { rowsToSettle } = verdictOn(unitsWith(1, 1, 40), { margin: 0.05 });
    const statusAt = (rows: number) =>
      verdictOn(unitsWith(Math.round(rows / 40), Math.round(rows / 40), rows), { margin: 0.05, attempt: 2 })
        .status;
    const rows = 40 + rowsToSettle!;
    assert.deepEqual(
      [statusAt(Math.round(0.7 * rows)), statusAt(Math.round(1.2 * rows))],
      ["unconfirmed", "no-worse"],
    );
  });

  it("claims nothing for a rare label or a heavy row that it saw too little of", () => {
    const common = unitsWith(8, 0, 50, { label: "common" });
    const statusBy = (metric: Metric | undefined, rare: Unit[]) =>
      verdictOn([...common, ...rare], { metric }).status;
    const balanced = { name: "balanced-accuracy", labels: 2 } as const;
    assert.equal(statusBy(undefined, []), "confirmed");
    assert.equal(statusBy(balanced, []), "unconfirmed");
    assert.equal(statusBy(balanced, unitsWith(0, 0, 4, { label: "rare" })), "unconfirmed");
    assert.equal(statusBy(balanced, unitsWith(5, 0, 5, { label: "rare" })), "confirmed");
    assert.equal(statusBy({ name: "mean", heaviest: 10 }, []), "unconfirmed");
  });
});

describe("a metric", () => {
  const answer = (label: string, given: string, weight?: number): Result =>
    label === given ? { label, score: 1, weight } : { label, given, score: 0, weight };

  it("gives the scores that its definition does", () => {
    const rows = ["aa", "aa", "aa", "ab", "bb", "ba", "c?"].map(([label, given]) => [answer(label, given)]);
    near(scoreBy({ name: "balanced-accuracy" }, rows)!, (3 / 4 + 1 / 2 + 0) / 3);
    near(scoreBy({ name: "macro-f1" }, rows)!, (6 / 8 + 2 / 4 + 0) / 3);
    const repeated = [
      [{ score: 1, weight: 3 }, { score: 0, weight: 3 }, { weight: 3 }],
      [{ score: 1 }],
      [{}],
    ];
    near(scoreBy({ name: "mean" }, repeated)!, (1.5 + 1) / 4);
  });

  it("shares a difference out over the rows exactly", () => {
    const random = seededRandom(1);
    const label = () => "aaaabbc?"[Math.floor(8 * fraction(random))];
    for (let round = 0; round < 100; round++) {
      const pairs = times(1 + (round % 20), 0).map((): ResultPair => {
        const [own, weight] = [label().replace("?", "a"), 0.5 + 3 * fraction(random)];
        return [answer(own, label(), weight), answer(own, label(), weight)];
      });
      for (const name of ["macro-f1", "balanced-accuracy"] as const) {
        const [before, after] = [0, 1].map((side) =>
          scoreBy(
            { name },
            pairs.map((pair) => [pair[side]]),
          )!,
        );
        const { parts } = contrastOf(
          pairs.map((pair) => [pair]),
          1,
          { name },
        );
        near(sum(parts.map(({ gain }) => gain)), after - before, 1e-12);
        near(sum(parts.map(({ share }) => share)), 1, 1e-12);
      }
    }
  });
});
