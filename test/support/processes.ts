import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { until } from "./until";

/** An evaluator that never ends, and has a child that never ends. It writes the child's id to child.pid. */
export const ENDLESS_SCRIPT = `
  const child = require("node:child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "inherit" });
  require("node:fs").writeFileSync("child.pid", String(child.pid));
  setInterval(() => {}, 1000);`;

export function endlessChildIn(folder: string): Promise<number> {
  return until(() => {
    const pid = Number(readFileSync(join(folder, "child.pid"), "utf8"));
    assert.ok(pid > 0, "The child has not written its id.");
    return pid;
  });
}

export async function assertEnds(pid: number): Promise<void> {
  await until(async () => {
    // In a container nobody may reap an orphan, which then stays as a zombie.
    const { stdout } = await execa("ps", ["-o", "stat=", "-p", String(pid)], { reject: false });
    assert.match(stdout.trim(), /^(Z.*)?$/);
  });
}
