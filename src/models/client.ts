import OpenAI from "openai";
import { isRecord, parsedJson } from "../text/json";
import type { Provider } from "./providers";

export interface Endpoint {
  provider: Provider;
  key: string | undefined;
}

/**
 * A client that sends the provider's key and headers and no others.
 * @param keyHeader where a provider's own routes want the key, if not as a bearer token
 */
export function clientFor({ provider, key }: Endpoint, keyHeader?: string): OpenAI {
  return new OpenAI({
    baseURL: provider.baseUrl,
    apiKey: "replaced below",
    maxRetries: 0,
    logLevel: "off",
    // The SDK would add a key, an organization and custom headers from the environment, whatever the endpoint.
    fetch: async (url, init) => {
      const headers = new Headers({ "content-type": "application/json", ...provider.headers });
      if (provider.name === "anthropic") headers.set("anthropic-version", "2023-06-01");
      if (key) headers.set(keyHeader ?? "authorization", keyHeader ? key : `Bearer ${key}`);
      const response = await fetch(url, { ...init, headers });
      return response.ok ? response : new Response(asOpenAiError(await response.text()) || null, response);
    },
  });
}

/** The SDK finds a message only under `error`. Gemini wraps that in an array, and other servers leave it out. */
function asOpenAiError(text: string): string {
  const [body] = [parsedJson(text)].flat();
  return isRecord(body) ? JSON.stringify({ error: body.error ?? body }) : text;
}
