import assert from "node:assert/strict";
import { existsSync, linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { FEW_ROWS, SEED_FLAGS, useProjects } from "../../support/cli";
import { LEARNED_RULE, ROWS_CSV } from "../../support/parcels";

const FILES = {
  "rubric.md": "The output names a route.\n",
  "tests.yaml": "defaultTest: file://default.yaml\ntests: file://t.csv\n",
  "default.yaml": "assert:\n  - type: contains\n    value: a\n",
  "t.csv": ROWS_CSV,
  "score.sh": "echo 1\n",
  "check.sh": "exit 0\n",
  "answers.txt": "air\n",
  "tools.json": '[{"name":"weigh"}]',
  ".vscode/settings.json": "{}\n",
};
const PROMPTFOO = [...SEED_FLAGS, "--dataset", "tests.yaml"];
const COMMANDS = [
  ...SEED_FLAGS,
  "--evaluator",
  "sh score.sh --key=answers.txt",
  "--validator",
  "sh check.sh",
];

describe("an output file", () => {
  const project = useProjects();

  const inputs: [file: string, flags: string[]][] = [
    ["rubric.md", [...FEW_ROWS, "--critic", "rubric.md"]],
    ["tools.json", [...FEW_ROWS, "--tools", "tools.json"]],
    [".vscode/settings.json", FEW_ROWS],
    ["t.csv", PROMPTFOO],
    ["default.yaml", PROMPTFOO],
    ["score.sh", COMMANDS],
    ["check.sh", COMMANDS],
    ["answers.txt", COMMANDS],
  ];
  for (const [file, flags] of inputs)
    it(`may not be ${file}, which the run reads`, async () => {
      const { optimize, read, model } = await project(FILES);
      const { exitCode, stderr } = await optimize([...flags, "--report", file]);
      assert.match(stderr, /is one of the run's own inputs/);
      assert.deepEqual([exitCode, read(file), model.requests.length], [2, FILES[file], 0]);
    });

  it("may not be an input under another name, nor after the run has finished", async () => {
    const { folder, optimize, gepa, read } = await project(FILES);
    symlinkSync("default.yaml", join(folder, "soft.md"));
    linkSync(join(folder, "t.csv"), join(folder, "hard.md"));
    await optimize([...PROMPTFOO, "--run-dir", "run"]);
    for (const file of ["soft.md", "hard.md"]) {
      assert.match((await gepa(["resume", "run", "--output", file])).stderr, /one of the run's own inputs/);
      assert.ok([FILES["default.yaml"], ROWS_CSV].includes(read(file)));
    }
  });

  const clashes: [flags: string, cause: RegExp][] = [
    ["--output best.md --report ./best.md", /is also given to --output/],
    ["--report a.md --report a.md", /is also given to --report/],
    ["--run-dir run --output run/journal.jsonl", /belongs to a saved run/],
    ["--run-dir run --output run", /belongs to a saved run/],
    ["--report .gepa/splits/rows.json", /belongs to a saved run/],
  ];
  for (const [flags, cause] of clashes)
    it(`is refused in ${flags}`, async () => {
      const { folder, optimize, model } = await project();
      const { exitCode, stderr } = await optimize([...FEW_ROWS, ...flags.split(" ")]);
      assert.match(stderr, cause);
      assert.deepEqual([exitCode, model.requests.length, existsSync(join(folder, "run"))], [2, 0, false]);
    });

  it("may not be where standard output goes", async () => {
    const { withRoomFor, models } = await project();
    const flags = ["optimize", ...models, ...FEW_ROWS, "--report", "out.md"];
    assert.match((await withRoomFor(1000, flags, "> out.md")).stderr, /is where standard output goes/);
  });

  it("may be an earlier output, a file beside the journal, or a device", async () => {
    const { optimize, read } = await project({ "best.md": "An earlier result" });
    const outputs = "--output best.md --report run/report.md --report /dev/null --report /dev/null";
    const { exitCode } = await optimize([...FEW_ROWS, "--run-dir", "run", ...outputs.split(" ")]);
    assert.equal(exitCode, 0);
    assert.ok(read("best.md").includes(LEARNED_RULE));
    assert.match(read("run/report.md"), /Urgent parcels/);
  });
});
