import { createHash } from "node:crypto";
import * as z from "zod";
import type { ChatModel } from "./chatModel";
import type { ModelOptions } from "./compatibleModel";

export interface ReplyStore {
  get(key: string): unknown;
  set(key: string, reply: object): void;
}

const replySchema = z.looseObject({
  text: z.string(),
  cutOff: z.boolean(),
  toolCalls: z.array(z.looseObject({ name: z.string(), arguments: z.string() })).optional(),
});

/** The part of a store that belongs to one scope, which is asked for at each call. */
export function within(store: ReplyStore, scope: () => string): ReplyStore {
  return {
    get: (key) => store.get(`${key}-${scope()}`),
    set: (key, reply) => store.set(`${key}-${scope()}`, reply),
  };
}

/** The same model, which keeps its replies, and answers from those of earlier work where the call allows it. */
export function reusing(
  chat: ChatModel,
  { role, endpoint, model, generation }: Omit<ModelOptions, "price">,
  store: ReplyStore,
): ChatModel {
  const { kind, baseUrl, executable, headers, free } = endpoint.provider;
  const whom = [
    role,
    kind,
    baseUrl,
    executable,
    headers,
    free,
    model,
    { ...generation, timeoutSeconds: undefined },
  ];
  // Whoever asks the same again in one piece of work wants another answer.
  const asked = new Set<string>();
  return {
    complete: async (messages, context, options = {}) => {
      if (context.sealed) return chat.complete(messages, context, options);
      const key = createHash("sha256")
        .update(JSON.stringify([whom, messages, options]))
        .digest("hex");
      const kept =
        context.onReuse && !asked.has(key) ? replySchema.safeParse(store.get(key)).data : undefined;
      asked.add(key);
      if (kept) {
        context.onReuse?.(role);
        return kept;
      }
      const reply = await chat.complete(messages, context, options);
      // An empty reply is more often a provider's fault than the model's answer.
      if (reply.text !== "" || reply.toolCalls) store.set(key, reply);
      return reply;
    },
  };
}
