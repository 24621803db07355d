import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, it } from "mocha";
import { ollamaUrl } from "../../../scripts/start/ollama";
import { findProvider } from "../../../scripts/start/provider";
import { temporaryFolder } from "../../support/editor/folders";
import { serve } from "./serve";

/** The environment of a new user whose Ollama has these models, each with one capability. */
async function machine(models: Record<string, string> = {}) {
  const ollama = await serve(async (request, response) => {
    const body =
      request.url === "/api/tags"
        ? { models: Object.keys(models).map((name) => ({ name })) }
        : { capabilities: [models[((await json(request)) as { model: string }).model]] };
    response.end(JSON.stringify(body));
  });
  return { GEPA_USER_SETTINGS: join(temporaryFolder(), "settings.json"), OLLAMA_HOST: ollama };
}

describe("the provider that npm start finds", () => {
  it("is none when Ollama can only embed", async () => {
    assert.equal(await findProvider(await machine({ vectors: "embedding" }), []), undefined);
  });

  it("is none when what answers is not an Ollama", async () => {
    const OLLAMA_HOST = await serve((_request, response) => response.writeHead(404).end());
    assert.equal(await findProvider({ ...(await machine()), OLLAMA_HOST }, []), undefined);
  });

  it("is Ollama's first chat model", async () => {
    const env = await machine({ vectors: "embedding", "a:1b": "completion", "b:1b": "completion" });
    assert.deepEqual(await findProvider(env, []), {
      suggested: { task: "ollama/a:1b", reflection: "ollama/a:1b" },
    });
  });

  const withOpenAi = async (...ids: string[]) => ({
    ...(await machine({ a: "completion" })),
    OPENAI_API_KEY: "key",
    OPENAI_BASE_URL: await serve((_request, response) =>
      response
        .setHeader("content-type", "application/json")
        .end(JSON.stringify({ data: ids.map((id) => ({ id })) })),
    ),
  });

  it("is the newest of the main line that OpenAI lists, when there is a key", async () => {
    const env = await withOpenAi("gpt-9", "gpt-9.9", "gpt-9.10", "gpt-10-pro", "gpt-8-mini", "gpt-9.2-mini");
    assert.deepEqual(await findProvider(env, []), {
      suggested: { task: "openai/gpt-9.2-mini", reflection: "openai/gpt-9.10" },
    });
  });

  it("is an endpoint's only model", async () => {
    assert.deepEqual(await findProvider(await withOpenAi("large"), []), {
      suggested: { task: "openai/large", reflection: "openai/large" },
    });
  });

  it("is left to the user where no name is the usual one, or the editor will ask", async () => {
    const env = await withOpenAi("large", "text-embedding", "small");
    await assert.rejects(findProvider(env, []), /--reflection-model\. It offers large, small\.$/);
    assert.deepEqual(await findProvider(env, [], false), {});
  });

  it("suggests nothing over a model named in a variable or a flag", async () => {
    const env = { ...(await machine()), OPENAI_API_KEY: "key" };
    assert.deepEqual(await findProvider({ ...env, GEPA_REFLECTION_MODEL: "ollama/a" }, []), {});
    assert.deepEqual(await findProvider(env, ["--reflection-model=ollama/a"]), {});
  });

  it("suggests nothing over a model named in user settings, unless that line is a comment", async () => {
    const env = await machine();
    const path = env.GEPA_USER_SETTINGS;
    await writeFile(path, '{\n"gepa.reflectionModel": "ollama/a",\n}');
    assert.deepEqual(await findProvider(env, []), {});
    await writeFile(path, '{\n// "gepa.reflectionModel": "ollama/a",\n}');
    assert.equal(await findProvider(env, []), undefined);
  });
});

describe("OLLAMA_HOST, as npm start reads it", () => {
  for (const [host, url] of [
    ["", "http://127.0.0.1:11434"],
    [":8000", "http://127.0.0.1:8000"],
    ["box", "http://box:11434"],
    ["box:8000", "http://box:8000"],
    ["[::1]", "http://[::1]:11434"],
    ["https://box/", "https://box"],
  ]) {
    it(`takes "${host}" for ${url}`, () => assert.equal(ollamaUrl(host), url));
  }
});
