import { existsSync } from "node:fs";
import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { execa } from "execa";
import manifest from "../../package.json" with { type: "json" };
import { type Command, ENTRY, installCodeServer } from "./codeServer";
import { installFromConda } from "./conda";
import { CACHE } from "./paths";

export const OLDEST_VSCODE = manifest.engines.vscode.replace("^", "");
/** The Node that this VS Code came with. */
const OLDEST_NODE = "20.9.0";

const ALTERNATIVE = "name the suites to run, and leave out the `oldest` ones";
const NPM_FLAGS = ["--ignore-scripts", "--omit=dev", "--legacy-peer-deps", "--no-audit", "--no-fund"];

const MODULES = "lib/vscode/node_modules";
/** Installing these would take a C++ compiler or a download from GitHub. Newer builds work on any Node. */
const BORROWED: [path: string, newerPath?: string][] = [
  ["node_modules/argon2"],
  [`${MODULES}/@vscode/ripgrep`],
  [`${MODULES}/@vscode/spdlog`],
  [`${MODULES}/native-watchdog`, `${MODULES}/@vscode/native-watchdog`],
  [`${MODULES}/node-pty`],
];

/** The command that runs the oldest VS Code that the manifest allows, on the Node of its day. */
export async function findOldestCodeServer(): Promise<Command> {
  const node = await installFromConda({
    name: `Node ${OLDEST_NODE}`,
    spec: `nodejs=${OLDEST_NODE}`,
    downloadSize: "about 40 MB",
    alternative: ALTERNATIVE,
  });
  // code-server 4.N is VS Code 1.N.
  const version = OLDEST_VSCODE.replace(/^1/, "4");
  const prefix = join(CACHE, `code-server-${version}`);
  const folder = join(prefix, "node_modules", "code-server");
  // Written last, so that an interrupted install is done again.
  const marker = join(prefix, ".installed");
  if (!existsSync(marker)) {
    console.error(`Downloading code-server ${version} with npm (about 80 MB) into ${prefix}.`);
    await rm(prefix, { recursive: true, force: true });
    await mkdir(prefix, { recursive: true });
    await execa`npm install --prefix ${prefix} --install-strategy=shallow ${NPM_FLAGS} code-server@${version}`;
    await finishInstall(folder);
    await writeFile(marker, "");
  }
  return [join(node, "bin", "node"), join(folder, ENTRY)];
}

/** Stands in for the package's install script, which would compile. */
async function finishInstall(folder: string): Promise<void> {
  const vscode = join(folder, "lib", "vscode");
  for (const part of [vscode, join(vscode, "extensions")])
    await execa`npm install --prefix ${part} ${NPM_FLAGS}`;
  await symlink("node_modules", join(vscode, "node_modules.asar"));
  const lender = await installCodeServer(ALTERNATIVE);
  for (const [path, newerPath = path] of BORROWED) {
    await rm(join(folder, path), { recursive: true, force: true });
    await symlink(relative(dirname(join(folder, path)), join(lender.folder, newerPath)), join(folder, path));
  }
}
