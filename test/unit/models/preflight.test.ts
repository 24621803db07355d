import assert from "node:assert/strict";
import { Budget } from "../../../src/ledger/budget";
import { RequestRefused } from "../../../src/models/chatModel";
import { preflight, provenByFirstCall } from "../../../src/models/preflight";
import { EMPTY_STATE, NO_USAGE } from "../../../src/record/state";
import { fakeContext } from "../../support/callContext";
import { HELLO, refusal, useEndpoint } from "./endpoint";

describe("a preflight", () => {
  const lab = useEndpoint();

  it("is billed, and is no guide to what the role's calls cost, before or after a resume", async () => {
    lab.server.options.cost = 0.25;
    const bills: Parameters<Budget["restore"]>[1][number][] = [];
    const budget = new Budget({ maxCost: 10 }, (event) => event.type === "spent" && bills.push(event));
    await preflight(lab.model({ role: "reflection" }), "reflectionModel", {
      ...fakeContext(),
      meter: budget,
    });
    (await budget.reserve("task", undefined)).settle({ cost: 1 });
    (await budget.reserve("reflection", undefined)).settle({ cost: 2 });
    const resumed = new Budget({ maxCost: 10 }, () => assert.fail("Nothing more is spent."));
    resumed.restore({ ...EMPTY_STATE, usage: { ...NO_USAGE, evaluatorCalls: 1 } }, bills);
    for (const one of [budget, resumed]) assert.deepEqual([one.reflectionPrice, one.callsLeft()], [2, 6]);
  });

  it("is sent once for all the first calls that are refused, and never for a candidate's", async () => {
    lab.replies(refusal(400, "No."));
    const model = provenByFirstCall(lab.model(), "taskModel");
    await assert.rejects(model.complete(HELLO, fakeContext({ iteration: 3 })), RequestRefused);
    assert.equal(lab.server.preflights.length, 0);
    await Promise.all([1, 2].map(() => assert.rejects(model.complete(HELLO, fakeContext()), RequestRefused)));
    assert.equal(lab.server.preflights.length, 1);
  });
});
