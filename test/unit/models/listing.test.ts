import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { Endpoint } from "../../../src/models/client";
import { checkModel, listModels } from "../../../src/models/listing";
import { useEndpoint, WHO } from "./endpoint";

const NEVER = new AbortController().signal;

async function withServer(listener: RequestListener, use: (endpoint: Endpoint) => Promise<void>) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  try {
    await use({ provider: { name: "lab", baseUrl, listsAllModels: true }, key: undefined });
  } finally {
    server.close().closeAllConnections();
  }
}

function answering(status: number, body: object): RequestListener {
  return (_request, response) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

describe("model listing", () => {
  const lab = useEndpoint();

  it("lists the models, and calls none", async () => {
    assert.deepEqual(await listModels(lab.endpoint(), WHO, NEVER), ["task", "reflect"]);
    assert.deepEqual(lab.server.requests, []);
  });

  for (const status of [403, 404, 501]) {
    it(`lets any model pass where listing gets ${status}`, () =>
      withServer(answering(status, {}), async (endpoint) => {
        assert.equal(await listModels(endpoint, WHO, NEVER), undefined);
        await assert.doesNotReject(checkModel(endpoint, "any", WHO, NEVER));
      }));
  }

  it("refuses a mistyped model only where the list is complete", async () => {
    await assert.doesNotReject(checkModel(lab.endpoint(), "tusk", WHO, NEVER));
    await assert.rejects(checkModel(lab.endpoint({ listsAllModels: true }), "tusk", WHO, NEVER), {
      kind: "input",
      message: `${WHO} is not among the models of lab. It offers task, reflect.`,
    });
  });

  it("knows a model without its :latest tag", () =>
    withServer(answering(200, { data: [{ id: "qwen3:latest" }] }), (endpoint) =>
      assert.doesNotReject(checkModel(endpoint, "qwen3", WHO, NEVER)),
    ));

  it("offers the newest chat models in place of a retired one", () => {
    const data = [..."abcdefghij", "tts-1"].map((id, created) => ({ id, created }));
    return withServer(answering(200, { data }), (endpoint) =>
      assert.rejects(
        checkModel(endpoint, "old", WHO, NEVER),
        /It offers j, i, h, g, f, e, d, c, and 2 more\.$/,
      ),
    );
  });

  it("says when a server has no models at all", () =>
    withServer(answering(200, { data: null }), (endpoint) =>
      assert.rejects(checkModel(endpoint, "qwen3", WHO, NEVER), /It offers none/),
    ));

  it("names the variable of a missing key", async () => {
    const endpoint = lab.endpoint({ needsKey: true, apiKeyVariable: "LAB_KEY" });
    await assert.rejects(checkModel(endpoint, "task", WHO, NEVER), {
      message: /LAB_KEY is not set/,
      remedy: { action: "setKey", provider: "lab" },
    });
  });

  it("finds a refused key without showing it", async () => {
    lab.server.options.key = "right";
    await assert.rejects(checkModel(lab.endpoint({}, "made-up-key"), "task", WHO, NEVER), {
      message: /refused the key: .*Bearer \[key\]$/,
    });
  });

  it("names the address of an endpoint that is down", async () => {
    lab.server.options.down = true;
    await assert.rejects(checkModel(lab.endpoint(), "task", WHO, NEVER), {
      kind: "system",
      message: new RegExp(`gave no answer at ${lab.server.url}`),
    });
  });

  it("does not blame the endpoint for Stop", () => {
    const stop = new AbortController();
    return withServer(
      () => stop.abort(new Error("Stopped.")),
      (endpoint) => assert.rejects(checkModel(endpoint, "task", WHO, stop.signal), { message: "Stopped." }),
    );
  });

  it("says that a silent endpoint timed out", () =>
    withServer(
      () => {},
      (endpoint) =>
        assert.rejects(listModels(endpoint, WHO, new AbortController().signal, 0.02), /no answer.*silent/),
    ));
});
