import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { launchEditor, type Editor } from "../support/editor/launch";
import { ROWS_CSV, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const KEY = "the-right-key";
const task = (name: string, more = {}) => ({
  target: `${name}.md`,
  dataset: "rows.csv",
  evaluator: "labels",
  ...more,
});
const TASKS = {
  setting: task("setting", { budget: { maxCalls: "many" } }),
  row: task("row", { dataset: "bad.csv" }),
  command: task("command", { evaluator: "missing" }),
  down: task("down", { taskModel: "flaky/task" }),
  key: task("key"),
  variable: task("variable"),
  retired: task("retired"),
};
const WORKSPACE = {
  ...Object.fromEntries(Object.keys(TASKS).map((name) => [`${name}.md`, SEED])),
  "variable.md": `${SEED}You work for {{company}}.\n`,
  "rows.csv": ROWS_CSV,
  "bad.csv": "input,expected\na,air\nb,road,extra\nc,air\n",
};

const optimize = async ({ workbench }: Editor, file: string) => {
  await workbench.runCommand("Notifications: Clear All Notifications");
  await workbench.rightClickInExplorer(file);
  await workbench.chooseMenuItem("Optimize this prompt");
};

describe("bad input names its cause, spends nothing and offers its remedy:", () => {
  let model: ScriptedModel, stranger: ScriptedModel, flaky: ScriptedModel;
  let editor: Editor;

  before(async () => {
    [model, stranger, flaky] = await Promise.all([
      startScriptedModel({ key: KEY }),
      startScriptedModel(),
      startScriptedModel({ down: true }),
    ]);
    const settings = {
      "gepa.taskModel": "openai/task",
      "gepa.reflectionModel": "openai/reflect",
      "gepa.providers": { openai: { baseUrl: stranger.url } },
      "gepa.evaluators": {
        labels: { type: "checks", checks: [{ type: "equals" }] },
        missing: { type: "command", command: "./no-such-script.sh" },
      },
      "gepa.tasks": TASKS,
    };
    editor = await launchEditor({
      workspace: { ...WORKSPACE, ".vscode/settings.json": settings },
      userSettings: { "gepa.providers": { flaky: { baseUrl: flaky.url } } },
      env: { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "a-wrong-key" },
    });
  });
  after(() => Promise.all([editor, model, stranger, flaky].map((part) => part.close())));

  it("a wrong setting", async () => {
    await optimize(editor, "setting.md");
    await editor.workbench.notificationButton("gepa.tasks.setting.budget.maxCalls", "Open Settings").click();
    const line = readFileSync(join(editor.workspace, ".vscode/settings.json"), "utf8")
      .split('"many"')[0]
      .split("\n").length;
    await editor.workbench.statusBarItem(`Ln ${line},`).waitFor();
  });

  it("a bad row", async () => {
    await optimize(editor, "row.md");
    await editor.workbench.notificationButton("bad.csv, line 3", "Open File").click();
    await editor.workbench.editor("bad.csv").waitFor();
    await editor.workbench.statusBarItem("Ln 3,").waitFor();
  });

  it("a missing command", async () => {
    await optimize(editor, "command.md");
    await editor.workbench.dialogButton("Run").click();
    await editor.workbench.notificationButton("./no-such-script.sh was not found", "Open Settings").waitFor();
  });

  it("an endpoint that is down", async () => {
    await optimize(editor, "down.md");
    await editor.workbench
      .notificationButton(`The task model (flaky/task) gave no answer at ${flaky.url}`, "Try Again")
      .waitFor();
    await editor.workbench.screenshot("problem");
    assert.equal(model.requests.length + flaky.requests.length, 0);
    assert.equal(existsSync(join(editor.workspace, ".gepa")), false);
  });

  it("a refused key, which is then stored as a secret and never sent where the workspace says", async () => {
    const { workbench } = editor;
    await optimize(editor, "key.md");
    await workbench.notificationButton("The task model (openai/task) refused the key", "Set API Key").click();
    await workbench.waitForQuickInput("API key for openai");
    await workbench.answer(KEY);
    await workbench.result("+50 points on the examples that the search itself used");
    assert.equal(stranger.requests.length, 0);
    for (const file of [join(editor.workspace, ".vscode/settings.json"), editor.userSettingsPath]) {
      assert.doesNotMatch(readFileSync(file, "utf8"), new RegExp(KEY));
    }
    assert.doesNotMatch(await editor.logs(), /a-wrong-key|the-right-key/);
  });

  it("a placeholder that nothing fills", async () => {
    const { workbench } = editor;
    await optimize(editor, "variable.md");
    await workbench.waitForQuickInput("What fills {{company}}?");
    await workbench.answer("Swift Post");
    await workbench.tab("GEPA: variable").waitFor();
    await workbench.panel().getByText("variable.md").waitFor();
    await workbench.result("+50 points on the examples that the search itself used");
    assert.match(model.requests.at(-1)!.messages[0].content, /You work for Swift Post\./);
  });

  it("a reflection model that is listed and refuses every call, which is found before the seed is scored", async () => {
    const { workbench } = editor;
    const { length } = model.requests;
    model.options.preflight = () => ({ status: 404, error: { message: "It is retired." } });
    await optimize(editor, "retired.md");
    await workbench
      .notificationButton("The reflection model (openai/reflect) was not found", "Choose Models")
      .waitFor();
    assert.equal(model.requests.length, length);
    model.options.preflight = undefined;
    await optimize(editor, "retired.md");
    await workbench.panel().getByText("retired.md").waitFor();
    await workbench.result("+50 points on the examples that the search itself used");
  });

  it("a model to replace, with one at another endpoint", async () => {
    const { workbench } = editor;
    await workbench.runCommand("GEPA: Choose Models");
    await workbench.waitForQuickInput("Which model runs the prompt?");
    await workbench.pick("Another endpoint");
    await workbench.waitForQuickInput("The endpoint's address");
    await workbench.answer(stranger.url);
    await workbench.waitForQuickInput("Models of 127.0.0.1");
    await workbench.pick("task");
    await workbench.waitForQuickInput("Which model reflects");
    await workbench.pick("127.0.0.1/task");
    await until(() => {
      assert.deepEqual(JSON.parse(readFileSync(editor.userSettingsPath, "utf8"))["gepa.providers"], {
        flaky: { baseUrl: flaky.url },
        "127.0.0.1": { baseUrl: stranger.url },
      });
    });
  });
});

describe("an untrusted workspace", () => {
  it("runs nothing, and says why", async () => {
    const model = await startScriptedModel();
    const settings = {
      "gepa.reflectionModel": "ollama/reflect",
      "gepa.evaluators": { mark: { type: "command", command: "echo 1 > ran.txt" } },
      "gepa.tasks": { prompt: { target: "prompt.md", evaluator: "mark" } },
    };
    const editor = await launchEditor({
      workspace: { "prompt.md": SEED, ".vscode/settings.json": settings },
      env: { OLLAMA_HOST: model.host },
      trusted: false,
    });
    try {
      await optimize(editor, "prompt.md");
      await editor.workbench
        .notificationButton("trust this workspace first", "Manage Workspace Trust")
        .waitFor();
      assert.deepEqual(
        ["ran.txt", ".gepa"].filter((name) => existsSync(join(editor.workspace, name))),
        [],
      );
    } finally {
      await Promise.all([editor.close(), model.close()]);
    }
  });
});
