import type { ChatModel } from "../models/chatModel";
import type { Endpoint } from "../models/client";
import { CompatibleModel } from "../models/compatibleModel";
import { checkModel } from "../models/listing";
import { priceOf } from "../models/prices";
import { Problem } from "../problem";
import type { ModelSettings } from "./settings";

/** How a front reaches models. */
export interface ModelAccess {
  lookUp(name: string): Promise<{ endpoint: Endpoint; model: string }>;
  /** Wraps each model, to log its calls. */
  observed?: (model: ChatModel, name: string) => ChatModel;
}

export interface TaskModel {
  name: string;
  chat: ChatModel;
  isLocal: boolean;
  /** Throws if the endpoint is down, refuses the key or lacks the model. Costs nothing. */
  check(signal: AbortSignal): Promise<void>;
}

/** Asked for none, Ollama samples at 1 whatever the model's own default, and small models then ramble. */
const LOCAL_REFLECTION = { temperature: 0.7 };

export async function buildModel(
  role: "task" | "reflection",
  settings: ModelSettings | undefined,
  access: ModelAccess,
): Promise<TaskModel> {
  if (settings === undefined) {
    throw new Problem(
      "input",
      `No ${role} model is set. Name one in gepa.${role}Model, or with --${role}-model.`,
      { action: "chooseModels" },
    );
  }
  const { name, ...generation } = typeof settings === "string" ? { name: settings } : settings;
  const { endpoint, model } = await access.lookUp(name);
  const who = `The ${role} model (${name})`;
  const isLocal = endpoint.provider.free === true;
  const chat = new CompatibleModel({
    role,
    who,
    endpoint,
    model,
    generation: { ...(isLocal && role === "reflection" && LOCAL_REFLECTION), ...generation },
    price: await priceOf(endpoint.provider, model),
  });
  return {
    name,
    chat: access.observed?.(chat, name) ?? chat,
    isLocal,
    check: (signal) => checkModel(endpoint, model, who, signal),
  };
}
