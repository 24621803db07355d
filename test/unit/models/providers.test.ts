import assert from "node:assert/strict";
import { priceOf } from "../../../src/models/prices";
import { keyInEnvironment, providersFrom, resolveModel } from "../../../src/models/providers";

const builtIn = providersFrom({}, {});
const openai = builtIn.get("openai")!;
const baseUrl = "https://lab.invalid/v1";

describe("providers", () => {
  const hosts: [string | undefined, string][] = [
    [undefined, "http://127.0.0.1:11434/v1"],
    [" ", "http://127.0.0.1:11434/v1"],
    ["0.0.0.0", "http://127.0.0.1:11434/v1"],
    [":8080", "http://127.0.0.1:8080/v1"],
    ["http://0.0.0.0:8080/", "http://127.0.0.1:8080/v1"],
    ['"0.0.0.0:8080"', "http://127.0.0.1:8080/v1"],
    ["10.0.0.0", "http://10.0.0.0:11434/v1"],
    ["gpu-box", "http://gpu-box:11434/v1"],
    ["gpu-box:8080", "http://gpu-box:8080/v1"],
    ["gpu-box:8080/ollama", "http://gpu-box:8080/ollama/v1"],
    ["https://gpu-box/ollama/", "https://gpu-box/ollama/v1"],
    ["http://gpu-box:11434/v1", "http://gpu-box:11434/v1"],
    ["[::1]", "http://[::1]:11434/v1"],
    ["::1", "http://[::1]:11434/v1"],
    ["[::]:8080", "http://[::1]:8080/v1"],
  ];
  for (const [OLLAMA_HOST, url] of hosts) {
    it(`reads OLLAMA_HOST=${OLLAMA_HOST} as ${url}`, () => {
      assert.equal(providersFrom({}, { OLLAMA_HOST }).get("ollama")!.baseUrl, url);
    });
  }

  it("trusts the list of models only at OpenAI's own address", () => {
    assert.equal(openai.listsAllModels, true);
    for (const providers of [
      providersFrom({}, { OPENAI_BASE_URL: baseUrl }),
      providersFrom({ openai: { baseUrl } }, {}),
    ]) {
      const moved = providers.get("openai")!;
      assert.deepEqual([moved.baseUrl, moved.listsAllModels], [baseUrl, false]);
    }
  });

  it("gives each provider only the key in its own variable", () => {
    const env = { OPENAI_API_KEY: " one\n", LAB_KEY: "two", BLANK: " " };
    const defined = {
      lab: { baseUrl, apiKeyVariable: "LAB_KEY" },
      blank: { baseUrl, apiKeyVariable: "BLANK" },
      bare: { baseUrl },
    };
    const keys = [...providersFrom(defined, env)].map(([name, one]) => [name, keyInEnvironment(one, env)]);
    assert.deepEqual(
      keys.filter(([, key]) => key !== undefined),
      [
        ["openai", "one"],
        ["lab", "two"],
      ],
    );
  });

  it("splits a name at its first slash", () => {
    const { provider, model } = resolveModel("ollama/team/qwen3:4b", builtIn);
    assert.deepEqual([provider.name, model], ["ollama", "team/qwen3:4b"]);
  });

  for (const name of ["gpt-5", "openai/", "/gpt-5", "acme/gpt-5"]) {
    it(`refuses "${name}", and lists the providers`, () => {
      assert.throws(() => resolveModel(name, builtIn), {
        kind: "input",
        message: /one of: openai, anthropic/,
      });
    });
  }
});

describe("priceOf", () => {
  const million = { input: 1e6, output: 1e6 };

  it("puts the user's price before the public one", async () => {
    const price = await priceOf({ ...openai, prices: { "gpt-4o": { input: 1, output: 3 } } }, "gpt-4o");
    assert.equal(price!(million), 4);
  });

  it("is zero for a local provider", async () => {
    assert.equal((await priceOf(builtIn.get("ollama")!, "qwen3:4b"))!(million), 0);
  });

  it("is unknown for an unlisted model, and for a listed name at another provider", async () => {
    assert.equal(await priceOf(openai, "team-deploy-3"), undefined);
    assert.equal(await priceOf({ name: "lab", baseUrl }, "gpt-4o"), undefined);
  });

  it("charges less for cached input, even where a server counts more of it than there is input", async () => {
    const price = (await priceOf(openai, "gpt-4o"))!;
    assert.ok(price({ ...million, cached: 1e6 }) < price(million));
    assert.ok(price({ input: 10, cached: 500, output: 10 }) > 0);
  });
});
