import OpenAI from "openai";
import type { Provider } from "./providers";

export interface Endpoint {
  provider: Provider;
  key: string | undefined;
}

/** A client that sends the provider's key and headers and no others. */
export function clientFor({ provider, key }: Endpoint): OpenAI {
  return new OpenAI({
    baseURL: provider.baseUrl,
    apiKey: "replaced below",
    maxRetries: 0,
    logLevel: "off",
    // The SDK would add a key, an organization and custom headers from the environment, whatever the endpoint.
    fetch: (url, init) => {
      const headers = new Headers({ "content-type": "application/json", ...provider.headers });
      if (key) headers.set("authorization", `Bearer ${key}`);
      return fetch(url, { ...init, headers });
    },
  });
}
