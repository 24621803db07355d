import assert from "node:assert/strict";
import { STRATEGY_NAMES } from "../../../src/engine/settings";
import { Problem } from "../../../src/problem";
import type { Outcome } from "../../../src/record/events";
import { FAILED, GENERALIZING, knowsTopic, learnOne, rowsOn, runEngine } from "../../support/engine";

describe("a run ends", () => {
  it("at once when the seed is perfect", async () => {
    const { ending, state } = await runEngine({ score: () => 1 });
    assert.deepEqual([ending.stopReason, state.usage.reflections], ["perfect", 0]);
  });

  for (const strategy of STRATEGY_NAMES) {
    it(`${strategy}: after ten proposals that return the parent`, async () => {
      const { ending, state } = await runEngine({
        strategy,
        score: () => 0,
        revise: ({ parent }) => parent.prompt,
      });
      assert.deepEqual([ending.stopReason, state.usage.reflections], ["no-proposals", 10]);
    });
  }

  it("as failed when the evaluator never scores", async () => {
    const { ending } = await runEngine({ rows: rowsOn("a", 30), score: () => FAILED });
    assert.deepEqual(ending, {
      status: "failed",
      stopReason: "error",
      error: "The evaluator failed on every call. It crashed.",
    });
  });

  const onSealed = (finalist: () => Outcome, maxCalls = 900) =>
    runEngine({
      ...GENERALIZING,
      limits: { maxCalls },
      score: (text, row) =>
        row.id.startsWith("sealed") && text !== "seed" ? finalist() : knowsTopic(text, row),
    });

  it("as failed when a fault that is no outage first shows in the verdict", async () => {
    const { ending, state } = await onSealed(() => {
      throw new Problem("system", "The key was refused.");
    });
    assert.deepEqual(
      [ending.status, ending.error, state.verdict],
      ["failed", "The key was refused.", undefined],
    );
  });

  it("with a finalist's failures tried again, unless they would last", async () => {
    const [passing, lasting] = [
      await onSealed(() => FAILED),
      await onSealed(() => ({ ...FAILED, isLasting: true })),
    ];
    assert.deepEqual([passing.state.tests!.length, lasting.state.tests!.length], [60, 40]);
  });

  it("with a finalist's failures counted against it when the budget can't try them again", async () => {
    const { state } = await onSealed(() => FAILED, 120);
    assert.deepEqual([state.usage.evaluatorCalls, state.verdict?.leftOut, state.verdict?.gain], [120, 0, 0]);
  });

  it("when patience runs out, where gains too small to count don't renew it", async () => {
    const { ending, state } = await runEngine({
      limits: { maxCalls: 400, patience: 4, minImprovement: 0.1 },
      score: (text) => text.length / 100,
      revise: ({ parent }) => `${parent.prompt}!`,
    });
    assert.deepEqual([ending.stopReason, state.iterations.length], ["patience", 4]);
  });

  it("when its time is up", async () => {
    let clock = 0;
    const { ending, state } = await runEngine({
      rows: rowsOn("abcdef", 1),
      limits: { maxCalls: 400, maxMinutes: 2 },
      now: () => clock,
      revise: (revision) => ((clock += 60_000), learnOne(revision)),
    });
    assert.deepEqual([ending.stopReason, state.iterations.length], ["time", 2]);
  });
});
