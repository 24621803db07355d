import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  folderUrl,
  findCodeServer,
  installExtension,
  QUIET_SETTINGS,
  settingsPath,
  startCodeServer,
  writeSettings,
} from "../tools/codeServer";
import { CACHE, EXAMPLES, VSIX } from "../tools/paths";
import type { Server } from "../tools/server";

/** Serves the examples in code-server with the packaged extension, and says how to get in. */
export async function serveInBrowser(env: NodeJS.ProcessEnv): Promise<Server> {
  const folder = join(CACHE, "profile");
  const profile = { folder, extensions: join(folder, "extensions") };
  if (!existsSync(settingsPath(folder))) await writeSettings(folder, QUIET_SETTINGS);
  const codeServer = await findCodeServer();
  await installExtension(codeServer, profile, VSIX);

  const password = randomBytes(12).toString("hex");
  const server = await startCodeServer(codeServer, { profile, env, password, trustEveryFolder: true });
  console.error(`\nOpen      ${folderUrl(server, EXAMPLES)}\nPassword  ${password}\n`);
  return server;
}
