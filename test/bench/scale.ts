import { join } from "node:path";
import { build } from "esbuild";
import { execa } from "execa";
import { ROOT } from "../../scripts/tools/paths";
import { temporaryFolder } from "../support/editor/folders";

/** Long runs, each in a process of its own so that its memory is its own. */
export async function scale() {
  const outfile = join(temporaryFolder(), "longRun.mjs");
  const banner = {
    js: 'import{createRequire}from"node:module";const require=createRequire(import.meta.url);',
  };
  await build({
    entryPoints: [join(ROOT, "test/bench/longRun.ts")],
    outfile,
    banner,
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
  });
  const table = {};
  for (const calls of [10_000, 100_000]) {
    const folder = temporaryFolder();
    const step = async (name: string) =>
      JSON.parse((await execa(process.execPath, [outfile, name, folder, String(calls)])).stdout);
    table[`${calls} evaluations`] = { ...(await step("run")), ...(await step("reopen")) };
  }
  return table;
}
