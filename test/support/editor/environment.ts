import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { temporaryFolder } from "./folders";

/**
 * The machine's environment without its keys, models and user settings. OLLAMA_HOST names a server of
 * the test's own that answers 404, so that looking for an Ollama never reaches a real one.
 */
export async function isolatedEnvironment(overrides: NodeJS.ProcessEnv = {}) {
  const noOllama = createServer((_request, response) => response.writeHead(404).end());
  await once(noOllama.listen(0, "127.0.0.1").unref(), "listening");

  // Set to undefined and not deleted, because some launchers spread process.env underneath.
  const inherited = Object.entries(process.env).map(([name, value]) => [
    name,
    /^(OPENAI|OLLAMA|ANTHROPIC|AZURE_OPENAI|GEMINI|OPENROUTER|GEPA)_/i.test(name) ? undefined : value,
  ]);
  const env: NodeJS.ProcessEnv = { ...Object.fromEntries(inherited), ...overrides };
  Object.assign(env, { CI: overrides.CI, XDG_STATE_HOME: overrides.XDG_STATE_HOME ?? temporaryFolder() });
  // Tests change what a scripted model answers between runs. Those of kept replies switch this back on.
  env.GEPA_REUSE_REPLIES ??= "0";
  env.OLLAMA_HOST ||= `127.0.0.1:${(noOllama.address() as AddressInfo).port}`;
  env.GEPA_USER_SETTINGS ??= join(temporaryFolder({ "settings.json": {} }), "settings.json");
  return { env, close: () => void noOllama.close().closeAllConnections() };
}
