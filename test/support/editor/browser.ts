import { existsSync } from "node:fs";
import { execa } from "execa";
import { chromium } from "playwright-core";
import which from "which";
import { ROOT } from "../../../scripts/tools/paths";

/** A headless Chromium that can reach nothing but loopback. */
export async function launchBrowser() {
  return chromium.launch({
    executablePath: await findBrowser(),
    args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** A Chromium on PATH, else Playwright's own, which is downloaded once. */
export async function findBrowser(): Promise<string> {
  for (const name of ["chromium", "chromium-browser", "google-chrome"]) {
    const onPath = await which(name, { nothrow: true });
    if (onPath !== null) return onPath;
  }
  if (!existsSync(chromium.executablePath())) {
    console.error("Found no Chromium on PATH. Downloading Playwright's (about 170 MB).");
    await execa({ preferLocal: true, cwd: ROOT })`playwright-core install chromium --no-shell`.catch(
      (cause) => {
        throw new Error("There is no browser to test in. Install Chromium and put it on PATH.", { cause });
      },
    );
  }
  return chromium.executablePath();
}
