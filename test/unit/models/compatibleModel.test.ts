import assert from "node:assert/strict";
import { RequestRefused } from "../../../src/models/chatModel";
import { fakeContext } from "../../support/callContext";
import { chunk } from "../../support/scriptedModel";
import { until } from "../../support/until";
import { HELLO, refusal, useEndpoint, WHO } from "./endpoint";

const UNPRICED = { cost: null, inputTokens: 100, outputTokens: 10 };

describe("CompatibleModel", () => {
  const lab = useEndpoint();

  describe("retries", () => {
    it("tries again after two 429s, visibly, and pays once", async () => {
      lab.replies(refusal(429, "Slow down"), refusal(429, "Slow down"), "Hi");
      const context = fakeContext();
      assert.deepEqual(await lab.model().complete(HELLO, context), { text: "Hi", cutOff: false });
      assert.deepEqual(context.endings(), ["released", "released", UNPRICED]);
      assert.equal(context.warnings.length, 2);
      assert.match(context.warnings[0], /tried again.*Slow down/);
    });

    it("gives up after ten attempts, with the role and the real error", async () => {
      lab.replies(refusal(503, "Overloaded"));
      await assert.rejects(lab.model().complete(HELLO, fakeContext()), {
        kind: "system",
        message: `${WHO} gave no answer at ${lab.server.url}: 503 Overloaded`,
      });
      assert.equal(lab.server.requests.length, 10);
    });

    it("never takes a stream that breaks off for a reply, and counts it as billed", async () => {
      lab.replies({ chunks: [chunk({ content: "Half of" })] }, "Whole");
      const context = fakeContext();
      assert.equal((await lab.model().complete(HELLO, context)).text, "Whole");
      assert.deepEqual(context.endings(), ["abandoned", UNPRICED]);
      assert.match(context.warnings[0], /broke off/);
    });

    it("does not retry when the credit is gone", async () => {
      lab.replies({ status: 429, error: { message: "Check your plan", type: "insufficient_quota" } });
      const context = fakeContext();
      await assert.rejects(lab.model().complete(HELLO, context), { kind: "system", message: /no credit/ });
      assert.deepEqual(context.endings(), ["released"]);
    });

    for (const [message, tooLong] of [
      ["This model's maximum context length is 8192 tokens", true],
      ["The content was flagged", false],
    ] as const) {
      it(`blames the request for "${message}"`, async () => {
        lab.replies(refusal(400, message));
        await assert.rejects(
          lab.model().complete(HELLO, fakeContext()),
          (error) => error instanceof RequestRefused && error.tooLong === tooLong,
        );
        assert.equal(lab.server.requests.length, 1);
      });
    }
  });

  describe("Stop", () => {
    it("ends the wait that Retry-After asks for", async () => {
      lab.replies(refusal(429, "Slow down", "100"));
      const context = fakeContext();
      const call = lab.model().complete(HELLO, context);
      await until(() => assert.equal(context.warnings.length, 1));
      context.stop();
      await assert.rejects(call, { message: "Stopped." });
      assert.deepEqual(context.endings(), ["released"]);
    });

    it("closes a request in flight, which counts at what it reserved", async () => {
      lab.replies({ hang: true });
      const context = fakeContext();
      const call = lab.model().complete(HELLO, context);
      await until(() => assert.equal(lab.server.hanging.size, 1));
      context.stop();
      await assert.rejects(call, { message: "Stopped." });
      await until(() => assert.equal(lab.server.hanging.size, 0));
      assert.deepEqual(context.endings(), ["abandoned"]);
    });

    it("sends nothing afterwards", async () => {
      const context = fakeContext();
      context.stop();
      await assert.rejects(lab.model().complete(HELLO, context), { message: "Stopped." });
      assert.deepEqual([lab.server.requests, context.endings()], [[], ["released"]]);
    });
  });

  describe("keys and headers", () => {
    it("never shows a refused key", async () => {
      lab.server.options.key = "right";
      const model = lab.model({ endpoint: lab.endpoint({}, "made-up-wrong-key") });
      await assert.rejects(model.complete(HELLO, fakeContext()), {
        message: `${WHO} refused the key: 401 Incorrect API key provided: Bearer [key]`,
        remedy: { action: "setKey", provider: "lab" },
      });
    });

    it("says when a key is needed and none was sent", async () => {
      lab.server.options.key = "right";
      await assert.rejects(lab.model().complete(HELLO, fakeContext()), /needs a key/);
    });

    for (const key of [undefined, "own-key"]) {
      it(`sends ${key ?? "no key"}, the provider's headers, and nothing from OPENAI_* variables`, async () => {
        const saved = process.env;
        process.env = {
          ...saved,
          OPENAI_API_KEY: "stray",
          OPENAI_ADMIN_KEY: "stray",
          OPENAI_ORG_ID: "stray",
          OPENAI_PROJECT_ID: "stray",
          OPENAI_CUSTOM_HEADERS: "X-Gateway: stray",
        };
        try {
          const endpoint = lab.endpoint({ headers: { "X-Team": "depot" } }, key);
          await lab.model({ endpoint }).complete(HELLO, fakeContext());
        } finally {
          process.env = saved;
        }
        const [{ headers }] = lab.server.requests;
        assert.deepEqual([headers.authorization, headers["x-team"]], [key && `Bearer ${key}`, "depot"]);
        assert.doesNotMatch(JSON.stringify(headers), /stray/);
      });
    }
  });

  describe("parameters", () => {
    const generation = { temperature: 0, maxOutputTokens: 50 };
    const lastSent = () => {
      const { temperature, max_tokens, max_completion_tokens } = lab.server.requests.at(-1)!;
      return JSON.stringify({ temperature, max_tokens, max_completion_tokens });
    };

    it("sends only those that were set", async () => {
      await lab.model().complete(HELLO, fakeContext());
      assert.equal(lastSent(), "{}");
      await lab.model({ generation }).complete(HELLO, fakeContext());
      assert.equal(lastSent(), '{"temperature":0,"max_tokens":50}');
    });

    // Local servers want any key at all, and "x" is part of "max_tokens".
    for (const key of [undefined, "x"]) {
      it(`adapts to refusals of max_tokens, then temperature, and says so once (key: ${key})`, async () => {
        lab.server.options.reply = (request) => {
          const name = ["max_tokens", "temperature"].find((name) => name in request);
          return name ? refusal(400, `Unsupported parameter: '${name}'`) : "Hi";
        };
        const model = lab.model({ model: "team-deploy-3", generation, endpoint: lab.endpoint({}, key) });
        const context = fakeContext();
        await Promise.all([1, 2, 3].map(() => model.complete(HELLO, context)));
        lab.server.requests.length = 0;
        await model.complete(HELLO, context);
        assert.deepEqual([lab.server.requests.length, lastSent()], [1, '{"max_completion_tokens":50}']);
        assert.deepEqual(
          context.warnings.map((warning) => /refuses (\w+)/.exec(warning)?.[1]),
          ["max_tokens", "temperature"],
        );
      });
    }

    it("stops adapting when the refused parameter is no longer sent", async () => {
      lab.replies(refusal(400, "Unsupported parameter: 'temperature'"));
      await assert.rejects(lab.model({ generation }).complete(HELLO, fakeContext()), RequestRefused);
      assert.equal(lab.server.requests.length, 2);
    });
  });

  describe("cost", () => {
    const price = ({ input, output }: { input: number; output: number }) => input + 10 * output;
    const costs = [
      ["the reported cost before the price", 0.25, price, 0.25],
      ["a reported cost of zero", 0, price, 0],
      ["tokens times the price", undefined, price, 200],
      ["the price where the reported cost is nonsense", -1, price, 200],
      ["unknown, and not zero", undefined, undefined, null],
    ] as const;
    for (const [name, reported, price, cost] of costs) {
      it(`is ${name}`, async () => {
        lab.server.options.cost = reported;
        const context = fakeContext();
        await lab.model({ price }).complete(HELLO, context);
        assert.deepEqual(context.endings(), [{ ...UNPRICED, cost }]);
      });
    }

    const forecasts = [
      ["the user's own cap", { price, generation: { maxOutputTokens: 7 } }, 21 + 70],
      [
        "a cap among the parameters",
        { price, generation: { parameters: { max_completion_tokens: 7, n: 2 } } },
        21 + 140,
      ],
      ["no price", {}, undefined],
      ["a free model", { price: () => 0 }, 0],
    ] as const;
    for (const [name, options, worstCase] of forecasts) {
      it(`reserves ${worstCase} for ${name}`, async () => {
        const context = fakeContext();
        await lab.model(options).complete(HELLO, context);
        assert.equal(context.reservations[0].worstCase, worstCase);
      });
    }

    const thought = "Row two fails, so maybe ".repeat(100);
    for (const delta of [{ content: `<think>${thought}` }, { reasoning_content: thought }]) {
      it(`counts reasoning in ${Object.keys(delta)} where no usage is reported`, async () => {
        lab.replies({ chunks: [chunk(delta, "length")] });
        const context = fakeContext();
        assert.deepEqual(await lab.model().complete(HELLO, context), { text: "", cutOff: true });
        const [spend] = context.endings();
        assert.ok(typeof spend === "object" && spend.outputTokens! > 400, JSON.stringify(spend));
      });
    }
  });
});
