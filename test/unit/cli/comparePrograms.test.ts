import assert from "node:assert/strict";
import { useProjects } from "../../support/cli";
import { copyExamples } from "../../support/exampleWorkspace";
import { commitAll } from "../../support/git";
import { retrievalModels } from "../../support/programModel";

const ROWS = ["--scorer", "equals", "--dataset", "few.csv"];
const ON_TEMPLATE = ["compare", "--seed", "app.py#PROMPT", "--output-command", "sh run.sh", ...ROWS];
const ON_TEXT = ["compare", "--seed", "seed.txt", "--output-command", "sh run.sh", ...ROWS];
const appWith = (prompt: string) => `PROMPT = '${prompt}'\nprint(PROMPT.format(**row))\n`;
/** It notes each text that it runs in a file that is no part of the project. */
const NOTING = 'cat "$GEPA_CANDIDATE_FILE" >> .gepa/texts; echo >> .gepa/texts; echo air';

describe("a comparison of a program's prompt", function () {
  this.timeout(240_000);
  const project = useProjects();

  it("keeps the rows out of both sides' copies", async () => {
    const run = "if test -e few.csv; then echo road; else echo nothing; fi";
    const { jsonOf } = await project({ "run.sh": run, "old.txt": "Sort it." });
    const { look } = await jsonOf([...ON_TEXT, "--workspace-copy", "--against", "old.txt"]);
    assert.deepEqual(look.scores, [0, 0]);
  });

  it("refuses an old text that today's program can't fill", async () => {
    const { jsonOf, folder, write } = await project({
      "run.sh": NOTING,
      "app.py": appWith("Sort {question}"),
    });
    commitAll(folder);
    write("app.py", appWith("Sort {query}"));
    const { exitCode, error } = await jsonOf(ON_TEMPLATE);
    assert.equal(exitCode, 2);
    assert.match(error, /^With HEAD .*can't fill it.*\{question\}/);
  });

  it("leaves the placeholders in no prompt, and doubles the braces of a plain file", async () => {
    const files = {
      "run.sh": NOTING,
      "app.py": appWith("Sort {input}"),
      "old.txt": '{"to": "air"} for {input}',
    };
    const { jsonOf, read } = await project(files);
    for (const other of ["none", "old.txt"]) await jsonOf([...ON_TEMPLATE, "--against", other]);
    assert.deepEqual([...new Set(read(".gepa/texts").trim().split("\n"))].sort(), [
      "Sort {input}",
      "{input}",
      '{{"to": "air"}} for {input}',
    ]);
  });

  it("passes no gate while the program crashes, and keeps none of those zeros", async () => {
    const run = 'test -n "$DEPOT" || { echo No depot. >&2; exit 1; }; echo air';
    const { jsonOf, env } = await project({ "run.sh": run, "old.txt": "Sort it." });
    env.GEPA_REUSE_REPLIES = undefined;
    const flags = [...ON_TEXT, "--against", "old.txt", "--fail-if-worse"];
    const broken = await jsonOf(flags);
    assert.equal(broken.exitCode, 1);
    assert.match(broken.stderr, /crashed on every row/);
    env.DEPOT = "open";
    assert.deepEqual((await jsonOf(flags)).look.scores, [0.5, 0.5]);
  });

  it("counts every recorded call in a side's cost, and refuses two models that turn out to be one", async () => {
    const { folder, jsonOf, models, model, env } = await project({}, { reply: retrievalModels, cost: 0.001 });
    copyExamples(folder);
    const flags = ["compare", "--task", "retrieval", ...models, "--max-calls", "4", "--concurrency", "1"];
    const { sides } = await jsonOf([...flags, "--against", "none"]);
    assert.equal(sides[1].cost, 0.002);

    Object.assign(env, { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "test" });
    const unswapped = [...flags, "--set", "swapModel=false", "--set", "record=true"];
    const { stderr } = await jsonOf([...unswapped, "--against-model", "reflect"]);
    assert.match(stderr, /called gpt-4\.1-mini on both sides/);
  });
});
