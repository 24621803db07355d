import type { ChatModel, ModelRole, WebSearch } from "../../models/chatModel";
import { ClaudeCodeModel } from "../../models/claudeCode";
import type { Endpoint } from "../../models/client";
import { CompatibleModel, type ModelOptions } from "../../models/compatibleModel";
import { checkModel } from "../../models/listing";
import { priceOf } from "../../models/prices";
import { reusing, type ReplyStore } from "../../models/reusing";
import { webSearchOf } from "../../models/webSearch";
import { Problem } from "../../problem";
import type { ModelSettings } from "../settings/modelSettings";

/** How a front reaches models. */
export interface ModelAccess {
  lookUp(name: string): Promise<{ endpoint: Endpoint; model: string }>;
  /** Only the editor has this. */
  editorModel?: (options: Omit<ModelOptions, "price">) => Promise<ChatModel>;
  replies?: ReplyStore;
  /** Wraps each model, to log its calls. */
  observed?: (model: ChatModel, name: string, role: ModelRole) => ChatModel;
}

export interface TaskModel {
  name: string;
  /** Where its calls go. */
  address: string;
  chat: ChatModel;
  search?: WebSearch;
  /** How many calls at once suit it. */
  concurrency: number;
  warning?: string;
  /** Throws if the endpoint is down, refuses the key or lacks the model. Costs nothing. */
  check(signal: AbortSignal): Promise<void>;
}

/** Asked for none, Ollama samples at 1 whatever the model's own default, and small models then ramble. */
const LOCAL_TEMPERATURES = { task: undefined, critic: 0, reflection: 0.7 };
const CALLS_AT_ONCE = { hosted: 8, local: 2, editor: 1 };

/** A fault of it says which of a task's models failed. */
export async function buildModel(
  role: ModelRole,
  settings: ModelSettings | undefined,
  access: ModelAccess,
): Promise<TaskModel> {
  const blame = (error: unknown): never => {
    if (error instanceof Problem) error.about.modelRole ??= role;
    throw error;
  };
  const model = await namedModel(role, settings, access).catch(blame);
  const { chat } = model;
  return {
    ...model,
    chat: { complete: (...request) => chat.complete(...request).catch(blame) },
    check: (signal) => model.check(signal).catch(blame),
  };
}

async function namedModel(
  role: ModelRole,
  settings: ModelSettings | undefined,
  access: ModelAccess,
): Promise<TaskModel> {
  const { name, ...generation } = typeof settings === "object" ? settings : { name: settings };
  if (name === undefined) {
    throw new Problem("input", `No ${role} model is set. Name one in gepa.${role}Model.`, {
      action: "chooseModels",
    }).orGive(`--${role}-model`);
  }
  const who = `The ${role} model (${name})`;
  const given = { role, who, generation, ...(await access.lookUp(name)) };
  const built = await modelOf(given, access);
  const chat = access.replies ? reusing(built.chat, given, access.replies) : built.chat;
  const { baseUrl, executable = "" } = given.endpoint.provider;
  const address =
    baseUrl.replace(/\/+$/, "").replace(/^(?<scheme>\w+:\/\/)localhost\b/, "$<scheme>127.0.0.1") ||
    executable;
  return { ...built, name, address, chat: access.observed?.(chat, name, role) ?? chat };
}

async function modelOf(
  given: Omit<ModelOptions, "price">,
  access: ModelAccess,
): Promise<Omit<TaskModel, "name" | "address">> {
  const { role, who, endpoint, model } = given;
  const { kind, free } = endpoint.provider;
  if (kind === "claude-code") {
    const chat = new ClaudeCodeModel(given, process.env);
    return {
      chat,
      search: chat.search.bind(chat),
      concurrency: CALLS_AT_ONCE.local,
      check: () => chat.check(),
    };
  }
  if (kind === "editor") {
    if (!access.editorModel)
      throw new Problem("input", `${who} exists only inside the editor. Name another with --${role}-model.`);
    const warning = `${who} belongs to the editor. Its provider may add rules of its own to each request, and may restrict bulk use.`;
    return {
      chat: await access.editorModel(given),
      concurrency: CALLS_AT_ONCE.editor,
      warning: role === "reflection" ? undefined : warning,
      check: () => Promise.resolve(),
    };
  }
  const options = {
    ...given,
    generation: { temperature: free ? LOCAL_TEMPERATURES[role] : undefined, ...given.generation },
    price: await priceOf(endpoint.provider, model),
  };
  return {
    chat: new CompatibleModel(options),
    search: webSearchOf(options),
    concurrency: CALLS_AT_ONCE[free ? "local" : "hosted"],
    check: (signal) => checkModel(endpoint, model, who, signal),
  };
}
