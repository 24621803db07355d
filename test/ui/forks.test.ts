import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, it } from "mocha";
import { launchEditor, type Editor } from "../support/editor/launch";
import { IMPROVED, LEARNED_RULE, ROWS_CSV, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";

/** An extension that starts before ours, and changes what ours gets from require("vscode"), as a fork would. */
const forkWith = (changes: string) => ({
  "package.json": {
    name: "other",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.90.0" },
    main: "main.js",
    activationEvents: ["*"],
  },
  "main.js": `const Module = require("node:module"), { require: load } = Module.prototype;
    const refuse = () => { throw new Error("Not in this fork."); };
    Module.prototype.require = function (name) {
      const real = load.call(this, name);
      if (name !== "vscode" || !this.filename.includes("gepa-prompt-optimizer")) return real;
      require("node:fs").writeFileSync(real.workspace.workspaceFolders[0].uri.fsPath + "/forked", "");
      const changes = Object.getOwnPropertyDescriptors(${changes});
      return Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(real), ...changes });
    };`,
});

const NO_PARTS =
  "LanguageModelTextPart: undefined, LanguageModelToolCallPart: undefined, LanguageModelToolResult: undefined";

describe("in an editor", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const launch = async (changes: string, reflectionModel = "ollama/reflect") => {
    model = await startScriptedModel();
    const settings = {
      "gepa.taskModel": "ollama/task",
      "gepa.reflectionModel": reflectionModel,
      "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
      "gepa.tasks": {
        parcels: { target: "prompt.md", dataset: "rows.csv", evaluator: "labels", mode: "multi-task" },
      },
    };
    editor = await launchEditor({
      workspace: { "prompt.md": SEED, "rows.csv": ROWS_CSV, ".vscode/settings.json": settings },
      env: { OLLAMA_HOST: model.host },
      extension: forkWith(changes),
    });
    await editor.workbench.openFile("prompt.md");
    await editor.workbench.codeLens("Optimize").waitFor();
    assert.ok(existsSync(join(editor.workspace, "forked")), "The extension got the real API.");
  };
  const assertOwnModelsSay = async (text: string) => {
    const { workbench } = editor;
    await workbench.runCommand("GEPA: Choose Models");
    await workbench.waitForQuickInput("Which model runs the prompt?");
    await workbench.filterAndPick("vscode…");
    await workbench.notificationButton(text, "Change an Answer").waitFor();
    await workbench.runCommand("Notifications: Clear All Notifications");
  };
  const assertOptimizes = async () => {
    const { workbench } = editor;
    await workbench.runCommand("GEPA: Optimize this prompt");
    await workbench.result(/Yes, it is better/);
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    await workbench
      .codeLens(/Accept$/)
      .first()
      .waitFor();
    assert.ok((await workbench.diffText()).includes(LEARNED_RULE), "The diff lacks the rule.");
  };
  afterEach(() => Promise.all([editor.close(), model.close()]));

  it("that has no vscode.lm, all else works", async () => {
    await launch(`{ lm: undefined, ${NO_PARTS} }`);
    await assertOwnModelsSay("No extension in this editor provides a model.");
    await assertOptimizes();
  });

  it("whose vscode.lm is a stub that throws, all else works", async () => {
    await launch("{ lm: { registerTool: refuse, selectChatModels: refuse } }");
    await assertOwnModelsSay("This editor did not list its models: Not in this fork.");
    await assertOptimizes();
  });

  it("whose models reply in plain text, as before VS Code 1.95, one of them can reflect", async () => {
    const reply = JSON.stringify(["<proposal>", IMPROVED, "</proposal>"]);
    const own = `{ vendor: "lab", id: "one", sendRequest: async () => ({ text: (async function* () { yield* ${reply}; })() }) }`;
    await launch(`{ lm: { selectChatModels: async () => [${own}] }, ${NO_PARTS} }`, "vscode/lab/one");
    await assertOptimizes();
    assert.deepEqual([...new Set(model.requests.map((request) => request.model))], ["task"]);
  });
});
