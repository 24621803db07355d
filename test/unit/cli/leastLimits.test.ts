import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { MANY_ROWS, useProjects } from "../../support/cli";
import { LEARNED_RULE } from "../../support/parcels";
import { until } from "../../support/until";

describe("a small limit", () => {
  const projects = useProjects();
  /** A reflection reserves over $0.40, and costs a thousandth of that. */
  const project = async () => {
    const made = await projects();
    const prices = { task: { input: 1, output: 4 }, reflect: { input: 3, output: 100 } };
    made.write(
      "user.json",
      JSON.stringify({ "gepa.providers": { lab: { baseUrl: made.model.url, prices } } }),
    );
    made.env.GEPA_USER_SETTINGS = join(made.folder, "user.json");
    const command = [
      "optimize",
      ...MANY_ROWS,
      "--task-model",
      "lab/task",
      "--reflection-model",
      "lab/reflect",
    ];
    return { ...made, command };
  };

  for (const [flag, limit, ...more] of [
    ["--max-calls", "2"],
    ["--max-cost", "0.1"],
    [
      "--max-cost",
      "0.1",
      "--set",
      "taskModel.maxOutputTokens=50000",
      "--set",
      "reflectionModel.maxOutputTokens=900",
    ],
  ])
    it(`is refused before any call, with one that does: ${[flag, limit, ...more].join(" ")}`, async () => {
      const { jsonOf, command, model, folder } = await project();
      // The seed gets every row wrong, so it can't seem perfect on a few.
      model.options.reply = ({ model, messages }) =>
        model === "task" && !messages[0].content.includes(LEARNED_RULE) ? "sea" : undefined;
      const { exitCode, error } = await jsonOf([...command, ...more, flag, limit]);
      assert.deepEqual([exitCode, model.requests.length, existsSync(join(folder, ".gepa"))], [2, 0, false]);
      const [, least] = /too small to try one proposal.* would do is (?:about \$)?([\d.]+)\.$/.exec(error)!;
      const { finalist, stderr } = await jsonOf([...command, ...more, flag, least, "--without", "examples"]);
      assert.notEqual(finalist.id, "c0", stderr);
    });

  it("is not used up by a reflection that was stopped", async () => {
    const { gepa, jsonOf, command, model } = await project();
    model.options.reply = ({ model }) => (model === "reflect" ? { hang: true } : undefined);
    const child = gepa([...command, "--max-cost", "0.6", "--run-dir", "run", "--without", "examples"]);
    await until(() => assert.equal(model.hanging.size, 1));
    child.kill("SIGINT");
    const { stderr } = await child;
    assert.match(stderr, /at least \$0\.00\d+ \(1 call that got no answer may have cost \$0\.4\d more\)/);
    assert.match(stderr, /No change: no proposal was tried\. The seed scored/);
    model.options.reply = undefined;
    const { verdict, usage } = await jsonOf(["resume", "run"]);
    assert.deepEqual([verdict.status, usage.cost < 0.05], ["confirmed", true]);
  });
});
