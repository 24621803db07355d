import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { CallContext } from "../ledger/calls";
import { Recording, type Recorded } from "./recording";
import { SDKS, type RecorderOptions } from "./upstream";

export type { Recorded, RecorderOptions };

/** An SDK won't start without a key, though a swapped model needs none of the program's. */
const NO_KEY = "not-needed";

/** A loopback address that stands in for a program's providers. It serves one call at a time, and no one between. */
export class Recorder {
  /** Other processes of this machine can find the port, but not this. */
  private readonly secret = randomBytes(16).toString("hex");
  private readonly server = createServer({ requestTimeout: 0 }, (...exchange) => this.serve(...exchange));
  private recording?: Recording;

  private constructor(private readonly options: RecorderOptions) {}

  static async open(options: RecorderOptions): Promise<Recorder> {
    const recorder = new Recorder(options);
    await once(recorder.server.listen(0, "127.0.0.1").unref(), "listening");
    return recorder;
  }

  /** The variables that lead the official SDKs here, and the frameworks that are built on them. */
  get env(): NodeJS.ProcessEnv {
    const { env, swap } = this.options;
    const base = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${this.secret}`;
    const direct = [env.no_proxy ?? env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
    return {
      OPENAI_BASE_URL: `${base}/openai`,
      OPENAI_API_BASE: `${base}/openai`,
      ANTHROPIC_BASE_URL: `${base}/anthropic`,
      NO_PROXY: direct,
      no_proxy: direct,
      ...(swap && {
        OPENAI_API_KEY: env.OPENAI_API_KEY || NO_KEY,
        ANTHROPIC_API_KEY: env.ANTHROPIC_API_KEY || NO_KEY,
      }),
    };
  }

  /** Records the calls that are made while the work runs. Its signal aborts when the budget or the key gives out. */
  async during<T>(
    context: CallContext,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T & { recorded: Recorded }> {
    const recording = (this.recording = new Recording(this.options, context));
    let result: T;
    try {
      result = await work(recording.signal);
    } finally {
      this.recording = undefined;
      await recording.end();
    }
    recording.signal.throwIfAborted();
    return { ...result, recorded: recording.result() };
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private serve(request: IncomingMessage, response: ServerResponse): void {
    const [, secret, name, route = ""] = /^\/(\w+)\/(\w+)(\/.*)$/.exec(request.url ?? "") ?? [];
    const sdk = SDKS.find((one) => one === name);
    if (secret === this.secret && sdk && this.recording) this.recording.pass(sdk, route, request, response);
    else response.writeHead(404).end();
  }
}
