import assert from "node:assert/strict";
import { BudgetSpent } from "../../../src/ledger/budget";
import { Ledger } from "../../../src/ledger/ledger";
import { chunk } from "../../support/scriptedModel";
import { HELLO, useEndpoint } from "./endpoint";

const price = ({ input, output }: { input: number; output: number }) => (input + 10 * output) / 1e6;

describe("a cost limit", () => {
  const lab = useEndpoint();

  /** Forty calls at once, to a model that reasons for this many tokens before it answers. */
  async function run(maxCost: number | undefined, tokensOf: (call: number) => number) {
    lab.server.requests.length = 0;
    lab.server.options.reply = ({ max_tokens: cap = Infinity }) => {
      const needed = tokensOf(lab.server.requests.length);
      const usage = { prompt_tokens: 10, completion_tokens: Math.min(needed, Number(cap)) };
      return {
        chunks: [needed > Number(cap) ? chunk({}, "length") : chunk({ content: "air" }, "stop"), { usage }],
      };
    };
    const ledger = new Ledger({ limits: { maxCost }, signal: new AbortController().signal, now: () => 0 });
    const model = lab.model({ price });
    const replies = await Promise.all(
      Array.from({ length: 40 }, () =>
        model.complete(HELLO, ledger.contextFor(0)).then(
          ({ text }) => [text],
          (error) => (assert.ok(error instanceof BudgetSpent), []),
        ),
      ),
    );
    return {
      answers: replies.flat(),
      spent: ledger.state.usage.knownCost,
      requests: [...lab.server.requests],
    };
  }

  it("changes no request and no answer", async () => {
    const [free, limited] = [await run(undefined, () => 9000), await run(100, () => 9000)];
    assert.deepEqual(limited, free);
    assert.deepEqual(limited.answers, Array(40).fill("air"));
  });

  it("holds where every reply is far longer than the first was guessed to be", async () => {
    const { answers, spent } = await run(2, () => 30_000);
    assert.deepEqual([answers.length, spent <= 2], [5, true]);
  });

  it("holds where replies differ in length", async () => {
    const { spent } = await run(0.5, (call) => 5000 + ((call * 1700) % 4000));
    assert.ok(spent > 0.3 && spent <= 0.5, String(spent));
  });

  it("is nearly used up by short replies", async () => {
    const { spent } = await run(0.05, () => 200);
    assert.ok(spent > 0.045 && spent <= 0.05, String(spent));
  });

  it("starts no call after one that passed it", async () => {
    assert.equal((await run(0.1, () => 30_000)).requests.length, 1);
  });
});
