import { rm } from "node:fs/promises";
import { join } from "node:path";
import { downloadAndUnzipVSCode, runTests, TestRunFailedError } from "@vscode/test-electron";
import { build } from "esbuild";
import { folderUrl, QUIET_SETTINGS, writeSettings } from "../../../scripts/tools/codeServer";
import { explain } from "../../../scripts/tools/explain";
import { CACHE } from "../../../scripts/tools/paths";
import { isolatedEnvironment } from "./environment";
import { temporaryFolder } from "./folders";
import { startSession } from "./session";
import { readTally, type Tally } from "./tally";
import { desktopVersion } from "./versions";

const SUITE_TIMEOUT_MS = 10 * 60_000;
const STARTUP_NOISE =
  /^(Resolv\w+ connection|Creating a socket|\[reconnection-|\[Service Worker|.* additional builtin extensions)/;

interface HostRun {
  extension: string;
  tests: string;
  workspace: string;
  env: NodeJS.ProcessEnv;
}

/** Runs an extension's test/host/*.test.ts inside a real extension host, on an empty workspace folder. */
export async function runHostSuite(extension: string, grep?: string): Promise<Tally> {
  const tally = join(temporaryFolder(), "tally.json");
  const run = {
    extension,
    tests: await bundle(extension),
    workspace: temporaryFolder(),
    env: { TEST_TALLY: tally, TEST_GREP: grep },
  };
  const desktop = await downloadDesktop().catch((error) => {
    console.log(`Using code-server, because desktop VS Code can't be had: ${explain(error)}`);
  });
  await (desktop ? runInDesktop(desktop, run) : runInCodeServer(run));
  return readTally(tally);
}

async function bundle(extension: string): Promise<string> {
  const outdir = join(extension, "out", "test", "host");
  await rm(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: extension,
    entryPoints: ["test/host/index.ts", "test/host/*.test.ts"],
    outdir,
    bundle: true,
    // The oldest host loads nothing else, so packages that are ES modules are bundled too.
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    platform: "node",
    mainFields: ["module", "main"],
    external: ["vscode", "mocha"],
    define: { "import.meta.url": "__bundleUrl" },
    banner: { js: '"use strict";const __bundleUrl=require("node:url").pathToFileURL(__filename).href;' },
    sourcemap: true,
    logLevel: "error",
  });
  return join(outdir, "index.cjs");
}

async function downloadDesktop(): Promise<string> {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error("there is no display.");
  }
  return downloadAndUnzipVSCode({ version: desktopVersion(), cachePath: join(CACHE, "vscode") });
}

async function runInDesktop(executable: string, run: HostRun) {
  console.log(`Using desktop VS Code ${desktopVersion()}.`);
  const profile = temporaryFolder();
  await writeSettings(profile, QUIET_SETTINGS);
  // In a terminal of VS Code's, the first variable would start it as plain Node.
  // The second keeps it from reading the keys back from a login shell.
  const { env, close } = await isolatedEnvironment({
    ...run.env,
    ELECTRON_RUN_AS_NODE: undefined,
    VSCODE_CLI: "1",
  });
  try {
    await runTests({
      vscodeExecutablePath: executable,
      extensionDevelopmentPath: run.extension,
      extensionTestsPath: run.tests,
      extensionTestsEnv: env,
      launchArgs: [run.workspace, `--user-data-dir=${profile}`, `--extensions-dir=${temporaryFolder()}`],
    });
  } catch (error) {
    // The tally says which tests failed, and its absence that the host did.
    if (!(error instanceof TestRunFailedError)) throw error;
  } finally {
    close();
  }
}

async function runInCodeServer(run: HostRun) {
  const { server, page, close } = await startSession(temporaryFolder(), { env: run.env });
  try {
    await page.exposeFunction("codeAutomationLog", (_level: string, args: unknown[]) => {
      if (!STARTUP_NOISE.test(String(args[0]))) console.log(...args);
    });
    await page.addInitScript("window.codeAutomationExit = () => { window.testsEnded = true; };");
    const remote = (path: string) => `vscode-remote://${new URL(server.address).host}${encodeURI(path)}`;
    const payload = JSON.stringify([
      ["extensionDevelopmentPath", remote(run.extension)],
      ["extensionTestsPath", remote(run.tests)],
    ]);
    await page.goto(`${folderUrl(server, run.workspace)}&payload=${encodeURIComponent(payload)}`);
    await page.waitForFunction(() => "testsEnded" in window, null, {
      polling: 100,
      timeout: SUITE_TIMEOUT_MS,
    });
  } finally {
    await close();
  }
}
