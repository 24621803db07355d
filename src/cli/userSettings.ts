import { homedir } from "node:os";
import { join } from "node:path";

/** Where VS Code keeps the user's own settings. `GEPA_USER_SETTINGS` names another file, such as a fork's. */
export function userSettingsPath(env: NodeJS.ProcessEnv): string {
  if (env.GEPA_USER_SETTINGS) return env.GEPA_USER_SETTINGS;
  const byPlatform: Partial<Record<NodeJS.Platform, string>> = {
    win32: env.APPDATA,
    darwin: join(homedir(), "Library", "Application Support"),
  };
  return join(
    byPlatform[process.platform] ?? env.XDG_CONFIG_HOME ?? join(homedir(), ".config"),
    "Code",
    "User",
    "settings.json",
  );
}
