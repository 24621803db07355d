import type * as vscode from "vscode";
import { keyInEnvironment, type Provider } from "../../models/providers";

/** API keys in SecretStorage. Each is tied to an origin, so pointing a provider elsewhere never takes its key along. */
export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  /** The stored key, else the one in the provider's environment variable. */
  async get(provider: Provider): Promise<string | undefined> {
    if (provider.baseUrl === "") return keyInEnvironment(provider, process.env);
    return (await this.secrets.get(originOf(provider))) ?? keyInEnvironment(provider, process.env);
  }

  /** An empty key removes the stored one. */
  async set(origin: string, key: string): Promise<void> {
    await (key === "" ? this.secrets.delete(origin) : this.secrets.store(origin, key));
  }
}

export function originOf({ baseUrl }: Provider): string {
  return URL.canParse(baseUrl) ? new URL(baseUrl).origin : baseUrl;
}
