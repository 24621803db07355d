import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { PREFLIGHT_REQUEST } from "../../src/models/preflight";
import { answer, reflect } from "./parcels";

export interface ChatRequest {
  model: string;
  messages: { role: string; content: string }[];
  headers: IncomingHttpHeaders;
  [parameter: string]: unknown;
}

export type Scripted =
  | string
  | { chunks: object[] }
  | { status: number; error: object; headers?: Record<string, string> }
  | { hang: true };

export interface ScriptOptions {
  /** Returns undefined to fall back on the parcels task. */
  reply?: (request: ChatRequest) => Scripted | undefined | Promise<Scripted | undefined>;
  /** The same for a request that only tries a model, which `reply` never sees. */
  preflight?: ScriptOptions["reply"];
  key?: string;
  /** Also answers to the local model that the docs name, and to a name of OpenAI's form. */
  hasRealNames?: boolean;
  /** Further names that it lists. */
  moreModels?: string[];
  /** The list of models waits for this. */
  beforeListing?: () => Promise<unknown>;
  /** Drops every connection. */
  down?: boolean;
  /** Reported with each reply. */
  cost?: number;
}

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

const REAL_NAMES = { "qwen3:4b": "task", "gpt-99": "reflect" };

/** An OpenAI-compatible endpoint on loopback, with the models "task" and "reflect". */
export async function startScriptedModel(options: ScriptOptions = {}) {
  const requests: ChatRequest[] = [];
  const preflights: ChatRequest[] = [];
  const hanging = new Set<ServerResponse>();
  const server = createServer(async (request, response) => {
    const send = (status: number, body: object, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(body));
    if (options.down) return request.socket.destroy();
    if (options.key && request.headers.authorization !== `Bearer ${options.key}`) {
      return send(401, {
        error: { message: `Incorrect API key provided: ${request.headers.authorization}` },
      });
    }
    const names = { task: "task", reflect: "reflect", ...(options.hasRealNames && REAL_NAMES) };
    if (request.url === "/v1/models") {
      await options.beforeListing?.();
      return send(200, {
        data: [...Object.keys(names), ...(options.moreModels ?? [])].map((id) => ({ id })),
      });
    }
    if (request.url !== "/v1/chat/completions") return send(404, { error: { message: "No such route." } });

    const chat = { ...((await json(request)) as ChatRequest), headers: request.headers };
    chat.model = names[chat.model] ?? chat.model;
    const isPreflight = chat.messages[0].content === PREFLIGHT_REQUEST;
    (isPreflight ? preflights : requests).push(chat);
    const scripted = isPreflight
      ? ((await options.preflight?.(chat)) ?? "{}")
      : ((await options.reply?.(chat)) ?? parcelsReply(chat));
    if (typeof scripted === "object" && "status" in scripted)
      return send(scripted.status, { error: scripted.error }, scripted.headers);
    if (typeof scripted === "object" && "hang" in scripted)
      return void hanging.add(response.on("close", () => hanging.delete(response)));

    const usage = { prompt_tokens: 100, completion_tokens: 10, cost: options.cost };
    if (!chat.stream && typeof scripted === "string")
      return send(200, {
        choices: [{ message: { role: "assistant", content: scripted }, finish_reason: "stop" }],
        usage,
      });
    const chunks =
      typeof scripted === "string"
        ? [chunk({ content: scripted }, "stop"), { choices: [], usage }]
        : scripted.chunks;
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.end(
      `${chunks.map((data) => `data: ${JSON.stringify(data)}\n\n`).join("")}data: [DONE]\n\n`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    url: `http://${host}/v1`,
    /** All but the preflights. */
    requests,
    preflights,
    /** Requests that are still open and will never be answered. */
    hanging,
    options,
    close: async () => {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

export function chunk(delta: object, finishReason: string | null = null): object {
  return { choices: [{ index: 0, delta, finish_reason: finishReason }] };
}

function parcelsReply({ model, messages }: ChatRequest): string {
  return model === "task"
    ? answer(messages[0].content, messages.at(-1)!.content)
    : reflect(messages[0].content);
}
