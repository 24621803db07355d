// Runs before any dependency exists, so it uses nothing but Node.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`This project needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

const root = new URL("..", import.meta.url);
const modified = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes its hidden lockfile after the packages, so an interrupted install has none.
if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  console.error("Installing dependencies with npm ci.");
  // Standard output is kept for the result of `npm start -- --headless --json`.
  const { status } = spawnSync("npm ci --include=dev", { cwd: root, shell: true, stdio: ["inherit", 2, 2] });
  process.exitCode = status ?? 1;
}
