import assert from "node:assert/strict";
import { Command } from "commander";
import { withOptimizeFlags } from "../../../src/cli/flags";
import { taskFromFlags } from "../../../src/cli/taskFromFlags";

function taskOf(flags: string, named = {}) {
  const command = withOptimizeFlags(
    new Command().exitOverride().configureOutput({ writeErr: () => undefined }),
  );
  return taskFromFlags(command.parse(flags.split(" "), { from: "user" }).opts(), named, false);
}

describe("the flags that the schema gives", () => {
  it("set their settings, each with its type, over those of a named task", () => {
    const { search, stop, objectives, research, randomSeed, tools, maxLength } = taskOf(
      "--selector top-k --without merge --target-score -0.5 --objectives cost length --research --random-seed -3 --tools t.json",
      { search: { selector: "pareto", minibatchSize: 5 }, stop: { patience: 2 }, maxLength: 9 },
    );
    assert.deepEqual(search, { selector: "top-k", minibatchSize: 5, merge: false });
    assert.deepEqual(
      [stop, objectives, research, randomSeed, tools, maxLength],
      [{ patience: 2, targetScore: -0.5 }, ["cost", "length"], true, -3, "t.json", 9],
    );
  });

  it("set a model's parameters as JSON, or else as text", () => {
    const flags = "--set taskModel.parameters.seed=7 --set taskModel.parameters.reasoning_effort=none";
    assert.deepEqual(taskOf(flags, { taskModel: "lab/m" }).taskModel, {
      name: "lab/m",
      parameters: { seed: 7, reasoning_effort: "none" },
    });
  });

  const faults = {
    "--minibatch-size 101": /a whole number from 1 to 100/,
    "--patience 0": /a whole number from 1 up/,
    "--max-minutes 0": /a number above 0/,
    "--min-improvement -1": /a number from 0 up/,
    "--mode none": /auto, multi-task, generalize/,
  };
  for (const [flags, message] of Object.entries(faults))
    it(`keep to its bounds: ${flags}`, () => assert.throws(() => taskOf(flags), message));
});
