import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { cellOf } from "../../src/datasets/columns";
import { loadTaskRows } from "../../src/tasks/build/taskRows";
import { parcelRows } from "../support/cli";
import { launchEditor, type Editor } from "../support/editor/launch";
import { LEARNED_RULE, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

/** Stands in for a chat agent: it calls the tool that call.json names, and writes what it hears to a file. */
const AGENT = {
  "package.json": {
    name: "other",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.110.0" },
    main: "main.js",
    contributes: { commands: [{ command: "agent.call", title: "Call the Tool" }] },
  },
  "main.js": `const vscode = require("vscode"), fs = require("node:fs");
    exports.activate = () => vscode.commands.registerCommand("agent.call", async () => {
      const folder = vscode.workspace.workspaceFolders[0].uri.fsPath;
      const { tool, input, file } = JSON.parse(fs.readFileSync(folder + "/call.json", "utf8"));
      const answer = await vscode.lm.invokeTool(tool, { input }).then(
        ({ content }) => content.map(({ value }) => value).join(""),
        (error) => "Error: " + error.message,
      );
      fs.writeFileSync(folder + "/" + file, answer);
    });`,
};

const settingsWith = (maxCalls: number) => ({
  "gepa.taskModel": "ollama/task",
  "gepa.reflectionModel": "ollama/reflect",
  "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
  "gepa.tasks": {
    parcels: { target: "prompt.md", dataset: "rows.json", evaluator: "labels", budget: { maxCalls: 200 } },
    small: {
      target: "small.md",
      dataset: "rows.json",
      evaluator: "labels",
      budget: { maxCalls },
      taskModel: { name: "ollama/task", temperature: 0 },
    },
    unsealing: { target: "small.md", dataset: "rows.json", evaluator: "labels", unseal: true },
    broken: { target: "small.md", dataset: "broken.jsonl", evaluator: "labels" },
  },
});

describe("a chat agent", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const heard: string[] = [];
  const pathOf = (file: string) => join(editor.workspace, file);
  /** Answers each dialog, given by some of its text, with a button. */
  const call = async (tool: string, input: object, dialogs: [string, string][] = []) => {
    const file = `answer-${heard.length}.txt`;
    writeFileSync(pathOf("call.json"), JSON.stringify({ tool, input, file }));
    await editor.workbench.runCommand("Call the Tool");
    for (const [text, button] of dialogs) {
      await editor.workbench.dialog(text).waitFor();
      await editor.workbench.screenshot(`agent-${button}`);
      await editor.workbench.dialogButton(button).click();
    }
    const answer = await until(() => {
      const text = readFileSync(pathOf(file), "utf8");
      assert.ok(text, "The answer is empty.");
      return text;
    });
    heard.push(answer);
    return answer;
  };
  const confirm: [string, string] = ["this prompt with GEPA?", "Yes"];
  const allow: [string, string] = ["Let chat agents spend", "Allow"];

  before(async () => {
    model = await startScriptedModel();
    editor = await launchEditor({
      workspace: {
        "prompt.md": SEED,
        "small.md": SEED,
        "rows.json": parcelRows(60),
        "broken.jsonl": '{"input": "a"}\n{"input": secret}\n',
        ".vscode/settings.json": settingsWith(5),
      },
      env: { OLLAMA_HOST: model.host },
      extension: AGENT,
    });
    await editor.workbench.openFile("prompt.md");
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("is told the tasks when it names none", async () => {
    assert.match(await call("gepa_result", {}), /Name one of these tasks: parcels \(prompt\.md\); small/);
    assert.match(await call("gepa_result", { task: "prompt.md" }), /parcels has no run yet/);
  });

  it("spends nothing when the user declines either question", async () => {
    await call("gepa_optimize", { task: "parcels" }, [["up to 200 evaluator calls", "Cancel"]]);
    await call("gepa_evaluate", { task: "parcels" }, [confirm, [allow[0], "Cancel"]]);
    assert.equal(model.requests.length, 0);
  });

  it("evaluates within the budget, and can't raise that unasked", async () => {
    const terms: [string, string] = ["5 evaluator calls, on ollama/task, ollama/reflect.", "Allow"];
    assert.match(await call("gepa_evaluate", { task: "small" }, [confirm, terms]), /the budget ran out/);
    assert.equal(model.requests.length, 5);

    writeFileSync(pathOf(".vscode/settings.json"), JSON.stringify(settingsWith(5000)));
    // Until VS Code has read the new settings.
    await until(async () => {
      await editor.workbench.runCommand("Call the Tool");
      const question = await editor.workbench.dialog().innerText();
      await editor.workbench.dialogButton("Cancel").click();
      assert.match(question, /5000/);
    });
    await call("gepa_evaluate", { task: "small" }, [confirm, ["5000 evaluator calls", "Cancel"]]);
    assert.equal(model.requests.length, 5);
  });

  it("evaluates, optimizes and reads the verdict, and the file stays as it was", async () => {
    assert.match(
      await call("gepa_evaluate", { task: "parcels" }, [confirm, allow]),
      /urgent crate[^]*It scores 50%/,
    );
    assert.match(await call("gepa_optimize", { task: "parcels" }, [confirm]), /has begun/);
    const result = await call("gepa_result", { task: "parcels", waitSeconds: 60 });
    assert.match(result, /Better: \+50 points/);
    assert.ok(result.includes(`+${LEARNED_RULE}`));
    await editor.workbench.panel().getByRole("button", { name: "Review changes" }).waitFor();
    assert.equal(await editor.workbench.editorText("prompt.md"), SEED);
  });

  it("compares with a revision or with no prompt, and can name no file", async () => {
    const answer = await call("gepa_compare", { task: "parcels", against: "none" }, [confirm]);
    assert.match(answer, /both scored the same on each of 42 search rows.*no confirmation/);
    assert.match(
      await call("gepa_compare", { task: "parcels", against: "rows.json" }, [confirm]),
      /git can't look up rows\.json/,
    );
  });

  it("learns where a dataset is broken, and not what it holds", async () => {
    const answer = await call("gepa_evaluate", { task: "broken" }, [confirm, allow]);
    assert.match(answer, /broken\.jsonl has a fault at line 2/);
    assert.doesNotMatch(answer, /secret/);
  });

  it("can't run a task that would unseal rows", async () => {
    assert.match(await call("gepa_evaluate", { task: "unsealing" }, [confirm, allow]), /would unseal 18 /);
  });

  it("has heard of no sealed row", async () => {
    const task = { dataset: "rows.json", targets: {}, evaluators: [] };
    const { sealed } = await loadTaskRows(task, editor.workspace);
    assert.equal(sealed.length, 18);
    assert.deepEqual(
      sealed.map((row) => cellOf(row, "input")!).filter((input) => heard.join().includes(input)),
      [],
    );
  });
});
