import type { Endpoint } from "../../../src/models/client";
import { CompatibleModel, type ModelOptions } from "../../../src/models/compatibleModel";
import type { Provider } from "../../../src/models/providers";
import { startScriptedModel, type Scripted, type ScriptedModel } from "../../support/scriptedModel";

export const WHO = "The task model (lab/task)";
export const HELLO = [{ role: "user", content: "Hello" }] as const;

/** A new scripted endpoint for each test of the enclosing `describe`. */
export function useEndpoint() {
  const lab = {
    server: undefined as unknown as ScriptedModel,
    endpoint: (provider: Partial<Provider> = {}, key?: string): Endpoint => ({
      provider: { name: "lab", baseUrl: lab.server.url, ...provider },
      key,
    }),
    model: (options: Partial<ModelOptions> = {}) =>
      new CompatibleModel({
        role: "task",
        who: WHO,
        endpoint: lab.endpoint(),
        model: "task",
        generation: {},
        price: undefined,
        ...options,
      }),
    /** The last reply is repeated. */
    replies(...replies: Scripted[]) {
      lab.server.options.reply = () => (replies.length > 1 ? replies.shift() : replies[0]);
    },
  };
  beforeEach(async () => (lab.server = await startScriptedModel({ reply: () => "Hi" })));
  afterEach(() => lab.server.close());
  return lab;
}

export function refusal(status: number, message: string, retryAfter = "0"): Scripted {
  return { status, error: { message }, headers: { "retry-after": retryAfter } };
}
