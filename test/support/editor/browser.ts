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

/** A Chromium on PATH, else Debian's where we may install it, else Playwright's own. */
export async function findBrowser(): Promise<string> {
  const found = await installedBrowser();
  if (found) return found;
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    console.error("Found no Chromium. Installing it with apt-get.");
    const apt = execa({ env: { DEBIAN_FRONTEND: "noninteractive" }, reject: false });
    await apt`apt-get update -qq`;
    await apt`apt-get install -y -qq --no-install-recommends chromium`;
  }
  if (!(await installedBrowser())) {
    console.error("Found no Chromium. Downloading Playwright's (about 170 MB).");
    await execa({ preferLocal: true, cwd: ROOT })`playwright-core install chromium --no-shell`.catch(
      (cause) => {
        throw new Error("There is no browser to test in. Install Chromium and put it on PATH.", { cause });
      },
    );
  }
  return (await installedBrowser()) ?? chromium.executablePath();
}

async function installedBrowser(): Promise<string | undefined> {
  for (const name of ["chromium", "chromium-browser", "google-chrome"]) {
    const onPath = await which(name, { nothrow: true });
    if (onPath !== null) return onPath;
  }
  return existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined;
}
