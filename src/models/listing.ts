import { Problem } from "../problem";
import { clientFor, type Endpoint } from "./client";
import { errorOf, failureOf } from "./failures";
import { unlessStalled } from "./stall";

const CHECK_SECONDS = 15;
const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|moderation|transcribe|realtime|audio|image|sora/i;
const MOST_NAMED = 8;

export function isForChat(model: string): boolean {
  return !NOT_FOR_CHAT.test(model);
}

/** A sentence for a user who must name a model. */
export function offerOf(listed: readonly string[]): string {
  const models = listed.filter(isForChat);
  const more = models.length > MOST_NAMED ? `, and ${models.length - MOST_NAMED} more` : "";
  return `It offers ${models.slice(0, MOST_NAMED).join(", ") || "none"}${more}.`;
}

/** The models that an endpoint offers, the newest first, or undefined if it is up but won't list them. Listing is free. */
export async function listModels(
  endpoint: Endpoint,
  who: string,
  stop: AbortSignal,
  seconds = CHECK_SECONDS,
): Promise<string[] | undefined> {
  const { name } = endpoint.provider;
  try {
    const { data } = await unlessStalled(seconds, stop, (signal) =>
      name === "anthropic"
        ? clientFor(endpoint, "x-api-key").models.list({ signal, query: { limit: 1000 } })
        : clientFor(endpoint).models.list({ signal }),
    );
    // Azure lists what could be deployed, and a call names a deployment.
    if (name === "azure") return undefined;
    return data
      .sort((one, other) => other.created - one.created || 0)
      .map(({ id }) => (name === "gemini" ? id.replace(/^models\//, "") : id));
  } catch (error) {
    stop.throwIfAborted();
    const failure = failureOf(error, endpoint);
    // A key that may chat but not list gets 403, and some servers have no such route.
    const { status } = error as { status?: number };
    const isBadKey = failure.kind === "key" && status !== 403;
    if (status !== undefined && status < 502 && !isBadKey) return undefined;
    throw errorOf(failure, who, endpoint);
  }
}

/** Finds a missing or refused key, an endpoint that is down and a mistyped model before anything is spent. */
export async function checkModel(
  endpoint: Endpoint,
  model: string,
  who: string,
  signal: AbortSignal,
): Promise<void> {
  const { provider } = endpoint;
  requireAddressAndKey(endpoint, who);
  const offered = await listModels(endpoint, who, signal);
  if (!provider.listsAllModels || !offered || offered.includes(model) || offered.includes(`${model}:latest`))
    return;
  throw new Problem("input", `${who} is not among the models of ${provider.name}. ${offerOf(offered)}`, {
    action: "chooseModels",
  });
}

export function requireAddressAndKey({ provider, key }: Endpoint, who: string): void {
  if (provider.baseUrl === "") {
    throw new Problem(
      "input",
      `${who} needs its resource's address, in AZURE_OPENAI_ENDPOINT or as gepa.providers.${provider.name}.baseUrl in your user settings.`,
      { action: "chooseModels" },
    );
  }
  if (provider.needsKey && !key) {
    throw new Problem("input", `${who} needs a key, and ${provider.apiKeyVariable ?? "none"} is not set.`, {
      action: "setKey",
      provider: provider.name,
    });
  }
}
