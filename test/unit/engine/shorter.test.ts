import assert from "node:assert/strict";
import type { Revision } from "../../../src/engine/ports";
import { axesOf } from "../../../src/reports/panel/chartViews";
import { rowsOn, runEngine, type Script } from "../../support/engine";

const [FULL, HALF, QUARTER] = [400, 200, 100].map((length) => "x".repeat(length));

/** Proposes these texts in turn. Each fails the rows whose numbers are listed for it, of the 40 that are compared on. */
function shortening(failing: Record<string, number[]>, more: Script = {}) {
  const texts = Object.keys(failing).slice(1);
  return runEngine({
    aim: { goal: "shorter" },
    seed: { prompt: FULL },
    rows: rowsOn("a", 80),
    sealed: rowsOn("a", 20, "sealed"),
    limits: { maxCalls: 2000, maxIterations: texts.length },
    parts: { selector: "current-best", merge: false, proposalsInFlight: 1 },
    score: (text, { id, line }) => Number(id.startsWith("sealed") || !failing[text].includes(line!)),
    revise: () => texts.shift()!,
    ...more,
  });
}

describe("the search for a shorter text", () => {
  it("lets a cut lose half of the margin against the seed, and no more", async () => {
    assert.equal((await shortening({ [FULL]: [], [HALF]: [1] })).leader.components.prompt, HALF);
    assert.equal((await shortening({ [FULL]: [], [HALF]: [1, 2] })).leader.components.prompt, FULL);
  });

  it("doesn't let small losses add up", async () => {
    const { leader } = await shortening({ [FULL]: [], [HALF]: [1], [QUARTER]: [1, 2] });
    assert.equal(leader.components.prompt, HALF);
  });

  it("takes a deeper cut that agrees with the seed, and not one whose equal score may be luck", async () => {
    const [seeds, others] = [
      [30, 31, 32, 33],
      [34, 35, 36, 37],
    ];
    const after = async (failing: number[]) =>
      (await shortening({ [FULL]: seeds, [HALF]: seeds, [QUARTER]: failing })).leader.components.prompt;
    assert.deepEqual([await after(seeds), await after(others)], [QUARTER, HALF]);
  });

  it("asks twice for each cut, and then for half of it", async () => {
    const all = [...Array(40).keys()];
    const failing = Object.fromEntries([1, 2, 3, 4, 5].map((count) => ["y".repeat(count), all]));
    const { revisions } = await shortening({ [FULL]: [], ...failing });
    const cuts = revisions.map(({ shareToKeep }: Revision) => Math.round(100 * (1 - shareToKeep!)));
    assert.deepEqual(cuts, [55, 55, 28, 28, 14]);
  });

  it("undoes no component's cut for having gained nothing", async () => {
    const { leader } = await shortening(
      {},
      {
        seed: { one: FULL, other: FULL },
        limits: { maxCalls: 2000, maxIterations: 2 },
        parts: { selector: "current-best", components: "in-turn", merge: false },
        score: () => 1,
        revise: () => HALF,
      },
    );
    assert.deepEqual(leader.components, { one: HALF, other: HALF });
  });

  it("works with the reference strategy too, on a seed with no failure", async () => {
    const { leader } = await shortening({ [FULL]: [], [HALF]: [] }, { strategy: "reference" });
    assert.equal(leader.components.prompt, HALF);
  });

  it("gives the frontier the cost and latency of each text, and no axis for what is unknown", async () => {
    let time = 0;
    const score = (text: string) => ((time += text.length), 1);
    const { state } = await shortening(
      { [FULL]: [], [HALF]: [] },
      { score, now: () => time, costs: { task: 0.002, reflection: 0 } },
    );
    const axes = axesOf(state, state.candidates).map(({ name, values }) => [
      name,
      values.c0!.toFixed(2),
      values.c1!.toFixed(2),
    ]);
    assert.deepEqual(axes.slice(2), [
      ["cost", "2.00", "2.00"],
      ["latency", "0.40", "0.20"],
    ]);
  });
});
