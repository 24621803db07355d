// `npm start`: the examples, with the extension loaded and a model to run them on.
import { once } from "node:events";
import { serveInBrowser } from "./start/browser";
import { findDesktop, openInDesktop } from "./start/desktop";
import { runHeadless } from "./start/headless";
import { startLocalModel } from "./start/localModel";
import { findProvider } from "./start/provider";
import { build, buildVsix } from "./tools/build";
import { findCodeServer } from "./tools/codeServer";
import { explain } from "./tools/explain";
import type { Server } from "./tools/server";

const servers: Server[] = [];
try {
  await start(process.argv.slice(2));
} catch (error) {
  console.error(explain(error));
  process.exitCode = 1;
} finally {
  await Promise.all(servers.map((server) => server.stop()));
}

async function start(argv: readonly string[]): Promise<void> {
  const headless = argv.includes("--headless");
  const args = argv.filter((arg) => arg !== "--headless");
  if (!headless && args.length > 0)
    throw new Error("Usage: npm start [-- --headless [flags of gepa optimize]]");

  // The editor comes first, so that nobody waits for a model and then learns that there is no editor.
  const desktop = headless ? undefined : await findDesktop();
  await (headless || desktop ? build() : prepareCodeServer());

  const provider = await findProvider(process.env, args, headless);
  const local = provider ? undefined : await startLocalModel();
  if (local) servers.push(local.server);
  const env = { ...process.env, ...local?.env };

  if (headless) {
    process.exitCode = await runHeadless(args, env, provider?.suggested);
    return;
  }
  if (desktop) await openInDesktop(desktop, env);
  else servers.push(await serveInBrowser(env));
  console.error('Right-click jobs/prompt.md and choose "Optimize this prompt".');
  if (servers.length > 0) await serveUntilInterrupted();
}

async function prepareCodeServer(): Promise<void> {
  await findCodeServer().catch((cause: unknown) => {
    throw new Error(
      "There is no editor to open. Install VS Code with its `code` command, or run `npm start -- --headless`.",
      { cause },
    );
  });
  await buildVsix();
}

async function serveUntilInterrupted(): Promise<void> {
  console.error("Keep this running while you work. Ctrl+C stops it.");
  const crashes = servers.map(async (server) => {
    await server.ended;
    throw new Error(
      `The server at ${server.address} stopped. It last said:\n${server.output().slice(-2000)}`,
    );
  });
  await Promise.race([once(process, "SIGINT"), ...crashes]);
}
