import assert from "node:assert/strict";
import { Problem } from "../../../src/problem";
import {
  readEvaluators,
  readProviders,
  readTargets,
  readTask,
} from "../../../src/tasks/settings/readSettings";

const LABELS = { type: "checks", checks: [{ type: "equals" }] };
const TRIAGE = { target: "prompt.md", evaluator: "labels" };

const settingsWith = (task: object = {}, evaluator: object = LABELS) => ({
  "gepa.tasks": { triage: { ...TRIAGE, ...task }, broken: { target: 7 } },
  "gepa.evaluators": { labels: evaluator, broken: { type: "guess" } },
});

function assertNames(read: () => unknown, path: string, cause: RegExp): void {
  assert.throws(read, (problem) => {
    assert.ok(problem instanceof Problem && problem.remedy?.action === "editSetting");
    assert.deepEqual([problem.message.split(": ")[0], problem.remedy.path.join(".")], [path, path]);
    assert.match(problem.message, cause);
    return true;
  });
}

describe("readSettings", () => {
  it("reads a task and its evaluator, whatever is wrong with others", () => {
    const { name, targets, evaluators } = readTask(settingsWith(), "triage", {});
    assert.deepEqual([name, targets], ["triage", { prompt: { file: "prompt.md" } }]);
    assert.deepEqual(evaluators, [{ name: "labels", weight: 1, settings: LABELS }]);
  });

  it("takes a model from the task, else the setting, else the environment", () => {
    const env = { GEPA_TASK_MODEL: "lab/variable" };
    const modelOf = (task: object, setting: string) =>
      readTask({ ...settingsWith(task), "gepa.taskModel": setting }, "triage", env).taskModel;
    assert.equal(modelOf({ taskModel: "lab/task" }, "lab/setting"), "lab/task");
    assert.equal(modelOf({}, "lab/setting"), "lab/setting");
    assert.equal(modelOf({}, ""), "lab/variable");
    assert.deepEqual(modelOf({ taskModel: { temperature: 0 } }, ""), {
      name: "lab/variable",
      temperature: 0,
    });
  });

  const wrongTasks: [object, path: string, RegExp][] = [
    [{ target: undefined }, "target", /required/],
    [{ targets: { a: "a.md" } }, "targets", /either this or a target/],
    [{ target: undefined, traget: "prompt.md" }, "traget", /no such setting\. Did you mean "target"\?$/],
    [{ budget: { maxcalls: 9 } }, "budget.maxcalls", /Did you mean "maxCalls"/],
    [{ zebra: 1 }, "zebra", /no such setting\.$/],
    [{ budget: 100 }, "budget", /"heavy", or limits such as \{"maxCalls": 100\}/],
    [{ target: { file: "a.md", anchor: { before: "" } } }, "target.anchor.starts", /required/],
    [{ budget: { maxCost: "2" } }, "budget.maxCost", /number/],
    [{ budget: { maxCalls: 0 } }, "budget.maxCalls", />0/],
    [{ taskModel: { name: "lab/task", temperature: 3 } }, "taskModel.temperature", /<=2/],
    [{ taskModel: { name: "lab/task", baseUrl: "https://lab.invalid" } }, "taskModel.baseUrl", /no such/],
    [{ evaluator: "lables" }, "evaluator", /has no "lables"\. It has labels, broken/],
  ];
  for (const [task, path, cause] of wrongTasks) {
    it(`names a task's wrong ${path}`, () => {
      assertNames(() => readTask(settingsWith(task), "triage", {}), `gepa.tasks.triage.${path}`, cause);
    });
  }

  const wrongEvaluators: [object, path: string, RegExp][] = [
    [{ type: "guess" }, "type", /command/],
    [{ type: "checks", checks: [{ type: "equals" }, { type: "same" }] }, "checks.1.type", /equals/],
    [{ type: "command" }, "command", /required/],
    [{ type: "command", command: "./bench.sh", range: [1, 0] }, "range", /lowest score must come first/],
  ];
  for (const [evaluator, path, cause] of wrongEvaluators) {
    it(`names an evaluator's wrong ${path}`, () => {
      const read = () => readTask(settingsWith({}, evaluator), "triage", {});
      assertNames(read, `gepa.evaluators.labels.${path}`, cause);
    });
  }

  const wrongSettings: [object, name: string, RegExp][] = [
    [{}, "triage", /no task "triage"\. It is empty/],
    [settingsWith(), "constructor", /no task "constructor"\. It has triage, broken/],
    [{ "gepa.tasks": [TRIAGE] }, "triage", /array/],
  ];
  for (const [settings, name, cause] of wrongSettings) {
    it(`says of gepa.tasks: ${cause.source}`, () => {
      assertNames(() => readTask(settings, name, {}), "gepa.tasks", cause);
    });
  }

  it("adds the user's providers to the built-in ones, and names a wrong one", () => {
    const read = (baseUrl: string) => readProviders({ "gepa.providers": { lab: { baseUrl } } }, {});
    const providers = read("http://localhost:8080/v1");
    assert.ok(providers.has("lab") && providers.has("openai"));
    assertNames(() => read("localhost:8080"), "gepa.providers.lab.baseUrl", /URL/);
  });

  it("lists the targets and the evaluators that can be read", () => {
    const settings = settingsWith({ budget: "wrong" });
    assert.deepEqual(readTargets(settings), [
      {
        task: "triage",
        component: "prompt",
        target: { file: "prompt.md" },
        path: ["gepa.tasks", "triage", "target"],
      },
    ]);
    assert.deepEqual(readEvaluators(settings), [["labels", LABELS]]);
  });
});
