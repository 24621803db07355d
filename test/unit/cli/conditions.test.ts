import assert from "node:assert/strict";
import { changesBetween, nameOfCondition } from "../../../src/record/conditions";
import { conditionsOf } from "../../../src/tasks/build/conditions";
import type { TaskEvaluator } from "../../../src/tasks/build/taskEvaluator";
import { FEW_ROWS, useProjects } from "../../support/cli";

describe("a run's conditions", () => {
  const project = useProjects();

  it("take in a setting that they don't know, and none that only steers the search", async () => {
    const conditionsWith = (more: object) =>
      conditionsOf(
        { targets: {}, evaluators: [], ...more },
        {
          critics: new Map(),
          codeFiles: [],
          programs: {},
          combined: { revisions: [] },
        } as unknown as TaskEvaluator,
        ".",
      );
    const changed = await conditionsWith({
      background: "Depots",
      search: { minibatchSize: 2 },
      language: "fr",
    });
    assert.deepEqual(changesBetween(await conditionsWith({}), changed).map(nameOfCondition), [
      "the setting language",
    ]);
  });

  it("let it go on after a check has changed, only while its saved outputs score the same", async () => {
    const { optimize, jsonOf, read, write, model } = await project();
    await optimize([...FEW_ROWS, "--scorer", "contains", "--max-iterations", "1", "--run-dir", "run"]);
    const old = read("run/journal.jsonl").replace('"scorers":"1 contains.2"', '"scorers":"1"');
    const resumed = (journal: string) => {
      write("run/journal.jsonl", journal);
      return jsonOf(["resume", "run", "--base-url", model.url, "--max-iterations", "2"]);
    };
    const { error } = await resumed(old.replace('"score":0,', '"score":0.5,'));
    assert.match(error, /began: how GEPA scores an output\. .* Start a new run\.$/);
    assert.equal((await resumed(old)).status, "finished");
  });

  const rules = { scorers: "how GEPA scores an output", requestBuilder: "how GEPA builds a request" };
  for (const [key, name] of Object.entries(rules))
    it(`keep it from going on once ${name} has changed`, async () => {
      const { optimize, jsonOf, read, write, model } = await project();
      await optimize([...FEW_ROWS, "--max-iterations", "1", "--run-dir", "run"]);
      write(
        "run/journal.jsonl",
        read("run/journal.jsonl").replace(new RegExp(`"${key}":"\\d+"`), `"${key}":"0"`),
      );
      const { error } = await jsonOf(["resume", "run", "--base-url", model.url, "--max-iterations", "2"]);
      assert.equal(
        error,
        `This has changed since the run began: ${name}. Old and new scores can't be mixed. Start a new run.`,
      );
    });
});
