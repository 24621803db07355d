import { z } from "zod";

const tags = z.object({ models: z.array(z.object({ name: z.string() })) });
const details = z.object({ capabilities: z.array(z.string()).default(["completion"]) });

/** The models that can chat, of the Ollama at an `OLLAMA_HOST` value. Throws if no Ollama answers. */
export async function findChatModels(host: string): Promise<string[]> {
  const ask = async (path: string, init?: RequestInit): Promise<unknown> => {
    const response = await fetch(`${ollamaUrl(host)}${path}`, {
      ...init,
      signal: AbortSignal.timeout(10_000),
    });
    return response.json();
  };
  const names: string[] = [];
  for (const { name } of tags.parse(await ask("/api/tags")).models) {
    const shown = details.parse(
      await ask("/api/show", { method: "POST", body: JSON.stringify({ model: name }) }),
    );
    if (shown.capabilities.includes("completion")) names.push(name);
  }
  return names;
}

/** Reads `OLLAMA_HOST` as Ollama does: a bare host gets Ollama's port, a URL its scheme's. */
export function ollamaUrl(host: string): string {
  if (host.includes("://")) return host.replace(/\/+$/, "");
  const [, name, port] = /^(.*?)(?::(\d+))?\/*$/.exec(host) ?? [];
  return `http://${name || "127.0.0.1"}:${port ?? 11434}`;
}
