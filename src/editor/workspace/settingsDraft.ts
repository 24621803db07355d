import { applyEdits, modify, type JSONPath } from "jsonc-parser";
import * as vscode from "vscode";
import type { Endpoint } from "../../models/client";
import type { Provider, Providers, ProviderSettings } from "../../models/providers";
import { readProviders, type RawSettings } from "../../tasks/settings/readSettings";
import { settingsSchema } from "../../tasks/settings/schema";
import { originOf, type Keys } from "./keys";
import { unreadSettings, writeSettings } from "./settingsFile";

/** A folder's settings and the keys, with changes that stay in memory until `save`. So cancelling writes nothing. */
export class SettingsDraft {
  /** Commands and addresses that the user has just typed, which need no approval. */
  typed: string[] = [];
  saves = 0;
  private json = "";
  private changes: [JSONPath, unknown][] = [];
  private newProviders: Record<string, ProviderSettings> = {};
  private newKeys = new Map<string, string>();

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    private readonly keys: Keys,
  ) {
    this.read();
  }

  get hasChanges(): boolean {
    return this.changes.length > 0;
  }

  get raw(): RawSettings {
    return JSON.parse(this.json) as RawSettings;
  }

  get providers(): Providers {
    return userProviders(this.newProviders);
  }

  /** What the settings would be with one change. */
  rawWith(path: JSONPath, value: unknown): RawSettings {
    return JSON.parse(applyEdits(this.json, modify(this.json, path, value, {}))) as RawSettings;
  }

  set(path: JSONPath, value: unknown): void {
    this.json = JSON.stringify(this.rawWith(path, value));
    this.changes.push([path, value]);
  }

  addProvider(name: string, provider: ProviderSettings): void {
    this.newProviders[name] = provider;
  }

  setKey(provider: Provider, key: string): void {
    this.newKeys.set(originOf(provider), key);
  }

  async endpointOf(provider: Provider): Promise<Endpoint> {
    return { provider, key: this.newKeys.get(originOf(provider)) ?? (await this.keys.get(provider)) };
  }

  /** Gives a function that drops every later change that is not saved, and takes in what the user has edited. */
  checkpoint(): () => void {
    const { typed, changes, newProviders, newKeys, saves } = this;
    const kept = structuredClone({ typed, changes, newProviders, newKeys });
    return () => {
      const unsaved = saves === this.saves ? {} : { changes: [], newKeys: new Map<string, string>() };
      Object.assign(this, structuredClone(kept), unsaved);
      this.read();
    };
  }

  async save(): Promise<void> {
    await writeSettings(this.folder, this.changes);
    this.changes = [];
    this.saves++;
    for (const [origin, key] of this.newKeys) await this.keys.set(origin, key);
    if (Object.keys(this.newProviders).length === 0) return;
    const providers = { ...definedProviders(), ...this.newProviders };
    await vscode.workspace
      .getConfiguration()
      .update("gepa.providers", providers, vscode.ConfigurationTarget.Global);
  }

  private read(): void {
    const configuration = vscode.workspace.getConfiguration(undefined, this.folder);
    this.json = JSON.stringify(
      Object.fromEntries(Object.keys(settingsSchema.shape).map((name) => [name, configuration.get(name)])),
    );
    for (const [path, value] of [...unreadSettings(this.folder), ...this.changes])
      this.json = JSON.stringify(this.rawWith(path, value));
  }
}

export function userProviders(more: Record<string, ProviderSettings> = {}): Providers {
  return readProviders({ "gepa.providers": { ...definedProviders(), ...more } }, process.env);
}

/** Only ever the user's own: a workspace must not choose where a key is sent. */
function definedProviders(): object | undefined {
  return vscode.workspace.getConfiguration().inspect<object>("gepa.providers")?.globalValue;
}
