import assert from "node:assert/strict";
import { Failure } from "../../../src/ledger/failure";
import { Caller } from "../../../src/ledger/retries";
import { fakeContext } from "../../support/callContext";

describe("calls at once", () => {
  it("back off while an endpoint is overloaded, and recover after", async () => {
    const [caller, context] = [new Caller("task", "It"), fakeContext()];
    let [room, inFlight, most, refused] = [2, 0, 0, 0];
    const send = async () => {
      const isOver = ++inFlight > room;
      most = Math.max(most, inFlight);
      await new Promise(setImmediate);
      inFlight--;
      if (isOver) throw (refused++, new Failure("transient", "429", { retryAfterMs: 0 }));
      return { result: undefined, spend: { cost: 0 } };
    };
    const calls = () => Promise.all(Array.from({ length: 60 }, () => caller.call(context, 0, send)));

    await calls();
    assert.ok(refused < 120, String(refused));
    [room, most] = [Infinity, 0];
    await calls();
    assert.ok(most >= 8, String(most));
  });
});
