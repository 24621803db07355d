import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { describe, it } from "mocha";
import { ROOT } from "../../scripts/tools/paths";
import { isolatedEnvironment } from "../support/editor/environment";
import { temporaryFolder } from "../support/editor/folders";
import { LEARNED_RULE, ROWS, SEED } from "../support/parcels";
import { startScriptedModel } from "../support/scriptedModel";

describe("gepa, installed outside the checkout,", () => {
  it("optimizes a prompt from the npm pack tarball", async () => {
    const destination = temporaryFolder();
    await execa({ cwd: ROOT })`npm pack --pack-destination ${destination}`;
    const [tarball] = await readdir(destination);
    await assertOptimizes(await install(join(destination, tarball)));
  });

  it("optimizes a prompt from a git URL of the last commit", async () => {
    await assertOptimizes(await install(`git+${pathToFileURL(ROOT).href}`));
  });
});

async function install(source: string): Promise<string> {
  const project = temporaryFolder({
    "package.json": { private: true },
    // Reading it takes a grammar, which the package must have brought.
    "seed.py": `SEED = """${SEED}"""\n`,
    "rows.jsonl": ROWS.map((row) => `${JSON.stringify(row)}\n`).join(""),
  });
  await execa({ cwd: project })`npm install --no-audit --no-fund --prefer-offline ${source}`;
  return project;
}

async function assertOptimizes(project: string) {
  assert.ok(!SEED.includes(LEARNED_RULE), "The seed must not hold the rule already.");
  const model = await startScriptedModel();
  const { env, close } = await isolatedEnvironment();
  try {
    const gepa = join(project, "node_modules", ".bin", "gepa");
    const { stdout } = await execa({ cwd: project, env })`${gepa} optimize
      --seed seed.py#SEED --dataset rows.jsonl --scorer equals
      --base-url ${model.url} --task-model task --reflection-model reflect --max-calls 60 --json`;
    const { best } = JSON.parse(stdout);
    assert.ok(best.text.includes(LEARNED_RULE), `The best candidate lacks the rule:\n${best.text}`);
  } finally {
    close();
    await model.close();
  }
}
