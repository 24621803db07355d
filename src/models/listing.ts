import { Problem } from "../problem";
import { clientFor, type Endpoint } from "./client";
import { errorOf, failureOf } from "./failures";
import { unlessStalled } from "./stall";

const CHECK_SECONDS = 15;

/** The models that an endpoint offers, or undefined if it is up but won't list them. Listing is free. */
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
    return data.map(({ id }) => (name === "gemini" ? id.replace(/^models\//, "") : id));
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
  const { provider, key } = endpoint;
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
  const offered = await listModels(endpoint, who, signal);
  if (!provider.listsAllModels || !offered || offered.includes(model) || offered.includes(`${model}:latest`))
    return;
  const others = offered.length ? `It offers ${offered.slice(0, 8).join(", ")}.` : "It offers none.";
  throw new Problem("input", `${who} is not among the models of ${provider.name}. ${others}`, {
    action: "chooseModels",
  });
}
