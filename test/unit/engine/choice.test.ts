import assert from "node:assert/strict";
import { meanScore } from "../../../src/engine/search/metric";
import { mean } from "../../../src/record/arithmetic";
import { jsonResult } from "../../../src/reports/result";
import { uniform } from "../../bench/arena/chance";
import { GENERALIZING, knowsTopic, rowsOn, runEngine, type Script } from "../../support/engine";

const ONE_TRY = { ...GENERALIZING, rows: rowsOn("a", 80), limits: { maxIterations: 1, maxCalls: 900 } };
const LONG = "seed ".repeat(50);

describe("the choice between candidates", () => {
  it("is made on rows that no reflection was shown", async () => {
    const { leader, state, revisions } = await runEngine({
      ...GENERALIZING,
      limits: { maxIterations: 4, maxCalls: 900 },
      score: (text, row) => Number(text.split("\n").includes(row.id)),
      revise: ({ parent, traces, others = [] }) =>
        [parent.prompt, ...traces.map(({ row }) => row.id), ...others.map(({ id }) => id)].join("\n"),
    });
    assert.equal(revisions.length, 4);
    assert.equal(leader.id, "c0");
    assert.match(state.iterations[0].reason!, /c1 did not beat c0 on 24 rows/);
  });

  it("shows a finalist near 75% where every text is right on its own random 75% of the rows", async () => {
    const [scores, errors]: number[][] = [[], []];
    for (let run = 0; run < 20; run++) {
      let count = 0;
      const { state, ending } = await runEngine({
        rows: rowsOn("a", 84),
        sealed: rowsOn("a", 36, "sealed"),
        limits: { maxCalls: 300 },
        score: (text, row) => Number(uniform(run, text, row.id) < 0.75),
        revise: () => `text ${count++}`,
      });
      const { score, scoredRows, standardError } = jsonResult(state, ending).finalist!;
      assert.equal(scoredRows, state.validationRowIds.length);
      scores.push(score!);
      errors.push(standardError!);
    }
    // The best of several is always a little lucky: by about one standard error of some 40 rows.
    assert.ok(Math.abs(mean(scores) - 0.75) < 0.09, String(mean(scores)));
    assert.ok(Math.abs(mean(errors) - 0.063) < 0.005, String(mean(errors)));
    assert.ok(
      scores.filter((score, at) => Math.abs(score - 0.75) <= 2 * errors[at]).length >= 16,
      scores.join(),
    );
  });

  /** The seed is right on the first 35 of the 40 common rows. The child breaks the last of those, and fixes the next. */
  const leaderAfter = async (seed: string, child: string, broken: number, fixed: number) => {
    const { leader } = await runEngine({
      ...ONE_TRY,
      seed: { prompt: seed },
      score: (text, { line = 0 }) =>
        Number(text === seed ? line < 35 : line < 35 - broken || (line >= 35 && line < 35 + fixed)),
      revise: () => child,
    });
    return leader.components.prompt === child ? "child" : "seed";
  };
  const cases: [why: string, ...given: Parameters<typeof leaderAfter>, leads: string][] = [
    ["a shorter child ties", LONG, "short", 2, 2, "child"],
    ["a longer child ties", "short", LONG, 2, 2, "seed"],
    ["a far shorter child is behind by less than luck", LONG, "short", 4, 3, "child"],
    ["a far longer child is ahead by less than luck", "short", LONG, 3, 4, "seed"],
    ["a far shorter child is clearly behind", LONG, "short", 4, 0, "seed"],
    ["a far longer child is clearly ahead", "short", LONG, 0, 4, "child"],
    ["a child of the same length is one row ahead", "seed", "next", 3, 4, "child"],
  ];
  for (const [why, seed, child, broken, fixed, leads] of cases)
    it(`goes to the ${leads} where ${why}`, async () =>
      assert.equal(await leaderAfter(seed, child, broken, fixed), leads));

  it("lets no line of ever shorter texts lose a little each", async () => {
    let length = 4096;
    const { leader } = await runEngine({
      ...ONE_TRY,
      seed: { prompt: "x".repeat(length) },
      limits: { maxIterations: 5, maxCalls: 900 },
      parts: { selector: "current-best" },
      // Each step loses one row in all, and swaps six of the last twelve.
      score: (text, { line = 0 }) => {
        const step = 6 - Math.log2(text.length) / 2;
        return Number(line < 28 ? line < 28 - step : line % 2 === step % 2);
      },
      revise: () => "x".repeat((length /= 4)),
    });
    assert.equal(leader.components.prompt.length, 1024);
  });

  it("goes through the metric", async () => {
    const contrary: Script["metric"] = {
      compare: (state, one, other, rows) => meanScore.compare(state, other, one, rows),
    };
    const script = { ...ONE_TRY, score: (text) => (text === "seed" ? 0.5 : 0.1), revise: () => "next" };
    assert.equal((await runEngine(script)).leader.id, "c0");
    assert.equal((await runEngine({ ...script, metric: contrary })).leader.id, "c1");
  });

  for (const [breaks, leads] of [
    [2, false],
    [1, true],
  ] as const) {
    it(`${leads ? "may go to" : "bars"} a candidate that breaks a must-pass row ${breaks} times`, async () => {
      const mustPass = rowsOn("m", 1, "must");
      let left: number = breaks;
      const { leader, state } = await runEngine({
        rows: rowsOn("a", 5),
        mustPass,
        limits: { maxIterations: 1 },
        score: (text, row) =>
          row === mustPass[0] ? Number(text === "seed" || left-- <= 0) : knowsTopic(text, row),
      });
      assert.equal(leader.id, leads ? "c1" : "c0");
      assert.equal(/barred/.test(state.iterations[0].reason!), !leads);
    });
  }

  it("tells the next reflection which must-pass row barred a candidate", async () => {
    const mustPass = rowsOn("m", 1, "must");
    const { revisions } = await runEngine({
      rows: rowsOn("a", 5),
      mustPass,
      limits: { maxIterations: 2 },
      score: (text, row) => (row === mustPass[0] ? Number(text === "seed") : knowsTopic(text, row)),
    });
    assert.deepEqual(
      revisions[1].tried!.map(({ broken }) => broken.map(({ row }) => row)),
      [[], mustPass],
    );
  });
});
