import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { problemInFile } from "../../../src/problem";
import { modelSettingOf, placedInTask } from "../../../src/tasks/settings/placedInTask";
import { temporaryFolder } from "../../support/editor/folders";

const SETTINGS = {
  "gepa.tasks": {
    other: { dataset: "gone.csv" },
    plain: { target: "gone.py#PROMPT", dataset: "gone.csv", valset: "here.csv", evaluator: "tone" },
    own: { taskModel: { name: "lab/a" }, reflectionModel: "lab/b", evaluator: { labels: 1, judged: 1 } },
    unnamed: { taskModel: { temperature: 0 } },
    project: { promptfoo: { config: "promptfooconfig.yaml" } },
  },
  "gepa.evaluators": { tone: { rubricFile: "gone.md" }, judged: { model: "lab/c" } },
};

describe("a fault's place in the settings", () => {
  const remedyFor = (file: string) => {
    const problem = Object.assign(problemInFile(file, 2, "it is wrong."), { about: { task: "plain" } });
    return placedInTask(problem, SETTINGS, temporaryFolder({ "here.csv": "" })).remedy;
  };

  it("is the setting that names a missing file", () => {
    assert.deepEqual(
      ["gone.csv", "gone.py", "gone.md"].map(remedyFor),
      [
        ["gepa.tasks", "plain", "dataset"],
        ["gepa.tasks", "plain", "target"],
        ["gepa.evaluators", "tone", "rubricFile"],
      ].map((path) => ({ action: "editSetting", path })),
    );
  });

  it("stays the file, where that is there", () => {
    assert.deepEqual(remedyFor("here.csv"), { action: "openFile", file: "here.csv", line: 2 });
  });

  for (const [task, role, path] of [
    ["own", "task", "gepa.tasks own taskModel name"],
    ["own", "reflection", "gepa.tasks own reflectionModel"],
    ["own", "critic", "gepa.evaluators judged model"],
    ["plain", "critic", "gepa.criticModel"],
    ["unnamed", "task", "gepa.taskModel"],
    ["project", "task", "gepa.tasks project taskModel"],
    [undefined, "task", "gepa.taskModel"],
  ] as const)
    it(`for the ${role} model of ${task} is ${path}`, () => {
      assert.equal(modelSettingOf(SETTINGS, role, task).join(" "), path);
    });
});
