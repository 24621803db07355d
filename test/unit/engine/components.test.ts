import assert from "node:assert/strict";
import { learnOne, rowsOn, runEngine, topicOf } from "../../support/engine";

describe("several components", () => {
  for (const components of ["together", "in-turn"] as const)
    it(`each hear of their own refusals, when they are rewritten ${components}`, async () => {
      let count = 0;
      const { revisions } = await runEngine({
        seed: { a: "first", b: "second" },
        rows: rowsOn("ab", 4),
        limits: { maxIterations: components === "together" ? 3 : 6 },
        parts: { components, selector: "current-best" },
        revise: ({ component }) => (++count === 2 ? "forbidden" : `${component} ${count}`),
        guard: async ({ b }) => (b === "forbidden" ? "It is forbidden." : undefined),
      });
      assert.deepEqual(
        revisions.map(({ component, lastRefusal = "" }) => component + lastRefusal),
        ["a", "b", "a", "bIt is forbidden.", "a", "b"],
      );
    });

  it("are merged, each from the side that improved it", async () => {
    let release: () => void;
    const bothAsked = new Promise<void>((resolve) => (release = resolve));
    let asked = 0;
    const { leader } = await runEngine({
      seed: { a: "first", b: "second" },
      rows: rowsOn("ab", 4),
      concurrency: 8,
      limits: { maxIterations: 2 },
      parts: { proposalsInFlight: 2, minibatchSize: 8 },
      score: (_, row, components) => Number(components[topicOf(row)].includes(`know ${topicOf(row)}`)),
      revise: async (revision) => {
        if (++asked === 2) release();
        await bothAsked;
        const traces = [{ ...revision.traces[0], row: rowsOn(revision.component, 1)[0] }];
        return learnOne({ ...revision, traces });
      },
    });
    assert.deepEqual(
      [leader.origin, leader.components],
      ["merge", { a: "first\nknow a", b: "second\nknow b" }],
    );
  });
});
