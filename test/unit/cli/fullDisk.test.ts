import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { FEW_ROWS, MANY_ROWS, parcelRows, useProjects } from "../../support/cli";
import { LEARNED_RULE, SEED } from "../../support/parcels";

const LONG_SEED = SEED + Array.from({ length: 900 }, (_, at) => `Depot ${at} closes at noon.\n`).join("");

function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

describe("on a full disk", () => {
  const project = useProjects();

  it("apply fails, leaves every file whole, and works once there is room", async () => {
    const targets = { short: "seed.txt", long: "long.txt" };
    const { folder, optimize, withRoomFor, gepa, read } = await project({ "long.txt": LONG_SEED });
    const flags = [
      "--set",
      `targets=${JSON.stringify(targets)}`,
      "--components",
      "together",
      "--strategy",
      "reference",
    ];
    await optimize([...FEW_ROWS.slice(2), ...flags, "--run-dir", "run"]);
    const before = filesIn(folder);
    const { exitCode, stderr } = await withRoomFor(8, ["apply", "run", "--candidate", "c1"]);
    assert.match(stderr, /can't be written: EFBIG.* No file was changed/);
    const { ".gepa/.gitignore": ignoreRules } = filesIn(folder);
    assert.deepEqual([exitCode, filesIn(folder)], [1, { ...before, ".gepa/.gitignore": ignoreRules }]);
    await gepa(["apply", "run", "--candidate", "c1"]);
    assert.ok(read("seed.txt").includes(LEARNED_RULE) && read("long.txt").includes(LEARNED_RULE));
  });

  it("a resume leaves the split whole, and spends nothing", async () => {
    const { folder, optimize, withRoomFor, model } = await project({ "many.json": parcelRows(600) });
    await optimize([...MANY_ROWS, "--max-iterations", "1", "--run-dir", "run"]);
    const [before, { length }] = [filesIn(folder), model.requests];
    const resume = ["resume", "run", "--base-url", model.url, "--max-iterations", "2"];
    const { failed, stderr } = await withRoomFor(8, resume);
    assert.match(stderr, /The run can't be saved.*EFBIG/);
    assert.deepEqual([failed, model.requests.length, filesIn(folder)], [true, length, before]);
  });

  it("an earlier best text, report and staged result stay whole", async () => {
    const { folder, optimize, withRoomFor } = await project({ "seed.txt": LONG_SEED });
    const outputs = [["--output", "best.txt"], ["--report", "report.csv"], ["--stage"]];
    await optimize([...MANY_ROWS, ...outputs.flat(), "--run-dir", "run"]);
    const before = filesIn(folder);
    for (const flags of outputs) {
      const { exitCode, stderr } = await withRoomFor(2, ["resume", "run", ...flags]);
      assert.match(stderr, /The run is saved in run[^]*can't be written: EFBIG/);
      assert.deepEqual([exitCode, filesIn(folder)], [1, before]);
    }
  });

  it("output that is cut short on its way to a file is an error", async () => {
    const { optimize, withRoomFor } = await project({ "seed.txt": LONG_SEED });
    await optimize([...FEW_ROWS, "--run-dir", "run"]);
    for (const command of ["resume run", "show run --json", "show run --format csv"]) {
      const { exitCode, stderr } = await withRoomFor(1, command.split(" "), "> out.txt");
      assert.match(stderr, /error: Standard output can't be written: EFBIG[^\n]*$/);
      assert.equal(exitCode, 1);
    }
  });

  it("a run that can't begin leaves nothing in the way of the next", async () => {
    const { folder, optimize, withRoomFor, models, read } = await project();
    const before = filesIn(folder);
    const flags = ["--seed", "seed.txt", "--evaluator", "echo 1", "--max-calls", "4"];
    for (const place of [[], ["--run-dir", "run"]]) {
      const { stderr } = await withRoomFor(0, ["optimize", ...models, ...flags, ...place]);
      assert.match(stderr, /^error: .*EFBIG/m);
    }
    assert.deepEqual(filesIn(folder), before);
    assert.equal((await optimize([...flags, "--run-dir", "run"])).exitCode, 0);
    await optimize(flags);
    assert.match(read(".gepa/.gitignore"), /^\*\n/);
  });
});
