import assert from "node:assert/strict";
import { changesBetween, nameOfCondition } from "../../../src/record/conditions";
import { conditionsOf } from "../../../src/tasks/build/conditions";
import type { TaskEvaluator } from "../../../src/tasks/build/taskEvaluator";
import { FEW_ROWS, useProjects } from "../../support/cli";

describe("a run's conditions", () => {
  const project = useProjects();

  it("take in a setting that they don't know, and none that only steers the search", async () => {
    const conditionsWith = (more: object) =>
      conditionsOf({ targets: {}, evaluators: [], ...more }, { critics: new Map() } as TaskEvaluator, ".");
    const changed = await conditionsWith({
      background: "Depots",
      search: { minibatchSize: 2 },
      language: "fr",
    });
    assert.deepEqual(changesBetween(await conditionsWith({}), changed).map(nameOfCondition), [
      "the setting language",
    ]);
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
