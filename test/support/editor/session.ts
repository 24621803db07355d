import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { QUIET_SETTINGS, startCodeServer, writeSettings } from "../../../scripts/tools/codeServer";
import { launchBrowser } from "./browser";
import { isolatedEnvironment } from "./environment";
import { temporaryFolder } from "./folders";
import { findEditor } from "./versions";

export interface SessionOptions {
  userSettings?: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
  /** False leaves workspace trust on, so the folder opens in Restricted Mode. */
  trusted?: boolean;
  viewport?: { width: number; height: number };
}

const TEST_SETTINGS = {
  ...QUIET_SETTINGS,
  // Desktop's default, which code-server changes.
  "files.autoSave": "off",
  // Otherwise an empty file is copied as one line break.
  "editor.emptySelectionClipboard": false,
  "explorer.compactFolders": false,
  "editor.minimap.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  // A webview takes the focus back a moment after one palette closes, which would close the next.
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.reduceMotion": "on",
};

/** A code-server in a new profile, and a blank page to open it in. */
export async function startSession(extensions: string, options: SessionOptions) {
  const started: (() => unknown)[] = [];
  const close = async () => {
    for (const stop of started.splice(0).reverse()) await stop();
  };
  try {
    const folder = temporaryFolder();
    await writeSettings(folder, { ...TEST_SETTINGS, ...options.userSettings });
    const environment = await isolatedEnvironment({
      XDG_CONFIG_HOME: join(folder, "config"),
      ...options.env,
    });
    started.push(environment.close);

    const server = await startCodeServer(await findEditor(), {
      profile: { folder, extensions },
      env: environment.env,
      password: null,
      trustEveryFolder: options.trusted ?? true,
    });
    started.push(server.stop);

    const browser = await launchBrowser();
    started.push(() => browser.close());
    const page = await browser.newPage({
      viewport: options.viewport ?? { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(30_000);
    return { server, page, profile: folder, logs: () => readLogs(join(folder, "logs")), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The extension host's log, and the output channels of all but VS Code's own extensions. */
async function readLogs(folder: string): Promise<string> {
  const names = await readdir(folder, { recursive: true });
  const wanted = names.filter((name) => /exthost.*\.log$/.test(name) && !/[\\/]vscode\./.test(name)).sort();
  const logs = wanted.map(async (name) => `--- ${name}\n${await readFile(join(folder, name), "utf8")}`);
  return (await Promise.all(logs)).join("\n");
}
