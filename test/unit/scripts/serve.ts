import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

/** The URL of a loopback server that does not keep the process alive. */
export async function serve(answer: RequestListener): Promise<string> {
  const server = createServer((request, response) =>
    answer(request, response.setHeader("connection", "close")),
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
