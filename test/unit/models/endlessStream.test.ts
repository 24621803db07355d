import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { TimedOut } from "../../../src/models/chatModel";
import { fakeContext } from "../../support/callContext";
import { chunk } from "../../support/scriptedModel";
import { HELLO, useEndpoint } from "./endpoint";

describe("a stream that never ends times out:", () => {
  const lab = useEndpoint();

  for (const [api, piece] of [
    ["chat", chunk({ content: "" })],
    ["chat", chunk({ content: "\n" })],
    ["responses", { type: "response.in_progress" }],
  ] as const)
    it(`${api}, ${JSON.stringify(piece)}`, async () => {
      const server = createServer((_request, response) => {
        response.writeHead(200, { "content-type": "text/event-stream" });
        const timer = setInterval(() => response.write(`data: ${JSON.stringify(piece)}\n\n`), 5);
        response.on("close", () => clearInterval(timer));
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
      const model = lab.model({
        endpoint: lab.endpoint({ baseUrl }),
        generation: { api, timeoutSeconds: 0.2 },
      });
      await assert
        .rejects(model.complete(HELLO, fakeContext()), TimedOut)
        .finally(() => server.close().closeAllConnections());
    });
});
