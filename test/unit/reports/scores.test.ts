import assert from "node:assert/strict";
import { candidateScoreText } from "../../../src/reports/scores";
import { GENERALIZING, rowsOn, runEngine } from "../../support/engine";

describe("a candidate's score", () => {
  it("has no ±0 where every repeat agreed", async () => {
    const { state } = await runEngine({ ...GENERALIZING, limits: { maxCalls: 900, maxIterations: 1 } });
    assert.equal(state.noise, 0);
    assert.equal(candidateScoreText(state, state.candidates[0]), "0%");
  });

  it("says how many rows it is of, where it was dropped early", async () => {
    const { state } = await runEngine({
      ...GENERALIZING,
      rows: rowsOn("aaab", 20),
      seed: { prompt: "know a" },
      limits: { maxIterations: 1, maxCalls: 900 },
      revise: () => "know b",
    });
    assert.equal(candidateScoreText(state, state.candidates[1]), "25% on 20 rows");
  });
});
