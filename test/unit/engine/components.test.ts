import assert from "node:assert/strict";
import { learnOne, rowsOn, runEngine, topicOf } from "../../support/engine";

describe("several components", () => {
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
