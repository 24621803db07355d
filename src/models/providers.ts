import { isIPv6 } from "node:net";
import * as z from "zod";
import { Problem, problemInSetting } from "../problem";

const priceSchema = z.strictObject({
  input: z.number().nonnegative().describe("US dollars for a million input tokens."),
  output: z.number().nonnegative().describe("US dollars for a million output tokens."),
});

export const providerSchema = z.strictObject({
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe(
      "The OpenAI-compatible endpoint, usually ending in `/v1`. Required, unless the provider is built in.",
    ),
  executable: z
    .string()
    .min(1)
    .optional()
    .describe("For `claude-code`: the program to run. By default `claude`."),
  apiKeyVariable: z
    .string()
    .optional()
    .describe(
      "The environment variable that holds the key. A key stored by **GEPA: Set API Key** comes first.",
    ),
  headers: z.record(z.string(), z.string()).optional().describe("Extra HTTP headers for every request."),
  free: z.boolean().optional().describe("Calls cost nothing, as on a local server."),
  prices: z
    .record(z.string(), priceSchema)
    .optional()
    .describe("Prices by model name, for a cost limit on an endpoint that reports no cost."),
});

export type ProviderSettings = z.infer<typeof providerSchema>;

export interface Provider extends ProviderSettings {
  name: string;
  /** Empty for one that has no endpoint, and for Azure until a resource is named. */
  baseUrl: string;
  /** Set for those that are not reached over HTTP. */
  kind?: "claude-code" | "editor";
  needsKey?: boolean;
  /** Its list of models is complete, so a name that isn't there is a mistake. */
  listsAllModels?: boolean;
  /** Its name in the public price list. */
  priceList?: string;
}

export type Providers = ReadonlyMap<string, Provider>;

const OPENAI_URL = "https://api.openai.com/v1";
const OLLAMA_PORT = "11434";

/** The built-in providers and the user's own. A workspace never defines one, so it can't send a key anywhere new. */
export function providersFrom(defined: Record<string, ProviderSettings>, env: NodeJS.ProcessEnv): Providers {
  const openaiUrl = env.OPENAI_BASE_URL?.trim() || OPENAI_URL;
  const anthropicUrl = env.ANTHROPIC_BASE_URL?.trim() || "https://api.anthropic.com";
  const hosted = (name: string, baseUrl: string, apiKeyVariable: string, priceList = name): Provider => ({
    name,
    baseUrl,
    apiKeyVariable,
    priceList,
    needsKey: true,
  });
  const builtIn: Provider[] = [
    {
      ...hosted("openai", openaiUrl, "OPENAI_API_KEY"),
      listsAllModels: (defined.openai?.baseUrl ?? openaiUrl) === OPENAI_URL,
    },
    hosted("anthropic", anthropicUrl.replace(/(\/v1)?\/*$/, "/v1"), "ANTHROPIC_API_KEY"),
    hosted("gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", "google"),
    hosted("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    hosted("azure", env.AZURE_OPENAI_ENDPOINT?.trim() ?? "", "AZURE_OPENAI_API_KEY"),
    { name: "ollama", baseUrl: ollamaUrl(env.OLLAMA_HOST), free: true, listsAllModels: true },
    { name: "lmstudio", baseUrl: "http://127.0.0.1:1234/v1", free: true },
    { name: "claude-code", baseUrl: "", kind: "claude-code" },
    { name: "vscode", baseUrl: "", kind: "editor" },
  ];
  const providers = new Map(builtIn.map((provider) => [provider.name, provider]));
  for (const [name, settings] of Object.entries(defined)) {
    const baseUrl = settings.baseUrl ?? providers.get(name)?.baseUrl;
    if (baseUrl === undefined)
      throw problemInSetting(["gepa.providers", name, "baseUrl"], "this setting is required.");
    providers.set(name, { ...providers.get(name), ...settings, name, baseUrl });
  }
  // Azure's portal shows a resource's address. Its v1 routes, which need no API version, are below that.
  const azure = providers.get("azure");
  if (azure?.baseUrl) azure.baseUrl = azure.baseUrl.replace(/(\/openai(\/.*)?|\/*)$/, "/openai/v1");
  return providers;
}

/** Splits `provider/name` at the first slash: a model's own name may hold more. */
export function resolveModel(fullName: string, providers: Providers): { provider: Provider; model: string } {
  const [, providerName = "", model = ""] = /^([^/]+)\/(.+)$/.exec(fullName) ?? [];
  const provider = providers.get(providerName);
  if (provider) return { provider, model };
  throw new Problem(
    "input",
    `The model "${fullName}" names no known provider. Write it as provider/name, with one of: ${[...providers.keys()].join(", ")}. Others are defined under gepa.providers in your user settings.`,
    { action: "chooseModels" },
  );
}

export function keyInEnvironment({ apiKeyVariable }: Provider, env: NodeJS.ProcessEnv): string | undefined {
  return (apiKeyVariable && env[apiKeyVariable]?.trim()) || undefined;
}

/** Ollama's variable is `host`, `host:port` or a URL, and often 0.0.0.0, which only a server can use. */
function ollamaUrl(variable = ""): string {
  const given = variable.replace(/^[\s"']+|[\s"']+$/g, "").replace(/(\/v1)?\/*$/, "");
  const [, scheme, address = "", path = ""] = /^(\w+:\/\/)?([^/]*)(.*)$/.exec(given) ?? [];
  const host = (isIPv6(address) ? `[${address}]` : address)
    .replace(/^(0\.0\.0\.0)?(?=:|$)/, "127.0.0.1")
    .replace("[::]", "[::1]");
  const port = scheme || /:\d+$/.test(host) ? "" : `:${OLLAMA_PORT}`;
  return `${scheme ?? "http://"}${host}${port}${path}/v1`;
}
