import assert from "node:assert/strict";
import { Ledger } from "../../../src/ledger/ledger";
import { watchUse } from "../../../src/ledger/watchUse";
import type { Role } from "../../../src/record/events";

/** Each call takes one second. */
async function useOf(calls: [Role, number | null][]) {
  let time = 0;
  const ledger = new Ledger({ limits: {}, signal: new AbortController().signal, now: () => time });
  const watch = watchUse(ledger.contextFor(0), () => time);
  for (const [role, cost] of calls) {
    const reservation = await watch.context.meter.reserve(role, 0);
    time += 1000;
    reservation.settle({ cost, inputTokens: 10, outputTokens: 1 });
  }
  return watch.use();
}

describe("what running a candidate takes", () => {
  it("is every model call of a recorded program, and none that scores it", async () => {
    const use = await useOf([
      ["task", 1],
      ["task", 2],
      ["evaluator", 4],
      ["critic", 8],
    ]);
    assert.deepEqual(use, { seconds: 2, tokens: 22, cost: 3 });
  });

  it("has no cost where one of those calls has none", async () => {
    assert.deepEqual(
      await useOf([
        ["task", null],
        ["task", 2],
      ]),
      { seconds: 2, tokens: 22 },
    );
  });
});
