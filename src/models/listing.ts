import { Problem } from "../problem";
import { clientFor, type Endpoint } from "./client";
import { failureOf, problemOf } from "./failures";

const CHECK_TIMEOUT_MS = 15_000;

/** The models that an endpoint offers, or undefined if it is up but won't list them. Listing is free. */
export async function listModels(
  endpoint: Endpoint,
  who: string,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  try {
    const { data } = await clientFor(endpoint).models.list({ signal });
    return data.map((model) => model.id);
  } catch (error) {
    // A key that may chat but not list gets 403, and some servers have no such route.
    const { status } = error as { status?: number };
    if (status !== undefined && status !== 401 && status < 502) return undefined;
    throw problemOf(failureOf(signal.aborted ? signal.reason : error, endpoint), who, endpoint);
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
  if (provider.needsKey && !key) {
    throw new Problem("input", `${who} needs a key, and ${provider.apiKeyVariable ?? "none"} is not set.`, {
      action: "setKey",
      provider: provider.name,
    });
  }
  // Not AbortSignal.timeout: inside AbortSignal.any, Node 20 may collect one before it fires.
  const silence = new AbortController();
  const timer = setTimeout(
    () => silence.abort(new Error(`it was silent for ${CHECK_TIMEOUT_MS / 1000} seconds`)),
    CHECK_TIMEOUT_MS,
  );
  const offered = await listModels(endpoint, who, AbortSignal.any([signal, silence.signal])).finally(() => {
    clearTimeout(timer);
    signal.throwIfAborted();
  });
  if (!provider.listsAllModels || !offered || offered.includes(model) || offered.includes(`${model}:latest`))
    return;
  const others = offered.length ? `It offers ${offered.slice(0, 8).join(", ")}.` : "It offers none.";
  throw new Problem("input", `${who} is not among the models of ${provider.name}. ${others}`, {
    action: "chooseModels",
  });
}
