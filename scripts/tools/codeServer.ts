import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { installFromConda } from "./conda";
import { type Server, startServer } from "./server";

export interface Profile {
  /** Holds the settings, state and logs. */
  readonly folder: string;
  readonly extensions: string;
}

/** The program that runs a code-server, and its first arguments. */
export type Command = readonly [string, ...string[]];

export interface CodeServerOptions {
  readonly profile: Profile;
  readonly env: NodeJS.ProcessEnv;
  /** `null` lets in anyone on this machine, which only suits a test. */
  readonly password: string | null;
  readonly trustEveryFolder: boolean;
}

export const ENTRY = join("out", "node", "entry.js");

/** Settings that keep a new profile off the network and its first screen free of offers. */
export const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "git.openRepositoryInParentFolders": "never",
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "remote.autoForwardPorts": false,
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
};

/** Serves VS Code on a free loopback port. The server's address is its URL. */
export function startCodeServer([file, ...entry]: Command, options: CodeServerOptions): Promise<Server> {
  const { profile, password } = options;
  const args = [
    ...entry,
    ...profileArguments(profile),
    ...["--bind-addr", "127.0.0.1:0", "--auth", password === null ? "none" : "password"],
    ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
    ...["--disable-getting-started-override", "--ignore-last-opened"],
    ...(options.trustEveryFolder ? ["--disable-workspace-trust"] : []),
  ];
  const env = { ...options.env, ...profileEnvironment(profile), PASSWORD: password ?? undefined };
  return startServer(file, args, env, /listening on (http:\/\/127\.0\.0\.1:\d+)\//);
}

export async function installExtension(
  [file, ...entry]: Command,
  profile: Profile,
  vsix: string,
): Promise<void> {
  const args = [...entry, ...profileArguments(profile), "--install-extension", vsix, "--force"];
  await execa(file, args, { env: profileEnvironment(profile) });
}

export function settingsPath(profileFolder: string): string {
  return join(profileFolder, "User", "settings.json");
}

export async function writeSettings(profileFolder: string, settings: object): Promise<void> {
  await mkdir(join(profileFolder, "User"), { recursive: true });
  await writeFile(settingsPath(profileFolder), JSON.stringify(settings, null, 2));
}

export function folderUrl(server: Server, folder: string): string {
  return `${server.address}/?folder=${encodeURIComponent(folder)}`;
}

/** The command that runs code-server, which is installed first if there is none. */
export async function findCodeServer(): Promise<Command> {
  const onPath = await which("code-server", { nothrow: true });
  if (onPath !== null) return [onPath];
  const { node, folder } = await installCodeServer("put code-server 4.90 or later on PATH");
  // The package's wrapper takes whichever Node is on PATH, and its native modules need its own.
  return [node, join(folder, ENTRY)];
}

/** @param alternative what the user can do instead, if there is no conda tool */
export async function installCodeServer(alternative: string): Promise<{ node: string; folder: string }> {
  const prefix = await installFromConda({
    name: "code-server",
    spec: "code-server=4.114.0",
    downloadSize: "about 100 MB",
    alternative,
  });
  return { node: join(prefix, "bin", "node"), folder: join(prefix, "share", "code-server") };
}

function profileArguments({ folder, extensions }: Profile): string[] {
  return ["--config", join(folder, "config.yaml"), "--user-data-dir", folder, "--extensions-dir", extensions];
}

function profileEnvironment({ folder }: Profile): NodeJS.ProcessEnv {
  return {
    EXTENSIONS_GALLERY: "{}",
    XDG_DATA_HOME: join(folder, "data"),
    // These would override the address and the password, or hand the command to another editor.
    PORT: undefined,
    CODE_SERVER_HOST: undefined,
    HASHED_PASSWORD: undefined,
    CODE_SERVER_PARENT_PID: undefined,
    VSCODE_IPC_HOOK_CLI: undefined,
  };
}
