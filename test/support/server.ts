import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  body: Record<string, never>;
}

/** Undefined never answers. */
export type Response = [status: number, body: unknown, headers?: Record<string, string>] | undefined;

/** Gives a way to start JSON servers on loopback, each of which lasts for one test. */
export function useServers() {
  const closers: (() => void)[] = [];
  afterEach(() => closers.splice(0).forEach((close) => close()));
  return async (respond: (request: Received) => Response) => {
    const received: Received[] = [];
    const server = createServer(async (request, response) => {
      const one = {
        url: request.url!,
        headers: request.headers,
        body: JSON.parse((await text(request)) || "{}"),
      };
      received.push(one);
      const [status, body, headers] = respond(one) ?? [];
      if (status === undefined) return;
      response.writeHead(status, { "content-type": "application/json", "retry-after": "0", ...headers });
      response.end(typeof body === "string" ? body : JSON.stringify(body));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    closers.push(() => server.close().closeAllConnections());
    return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received };
  };
}
