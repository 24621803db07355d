import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, beforeEach, describe, it } from "mocha";
import { hashOf } from "../../src/hash";
import { parcelRows } from "../support/cli";
import { launchEditor, type Editor } from "../support/editor/launch";
import { SEED } from "../support/parcels";
import { startScriptedModel, type ChatRequest, type ScriptedModel } from "../support/scriptedModel";

const NO_CREDIT = { status: 402, error: { message: "Pay up." } };

describe("paid work is kept:", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const onDisk = (file: string) => readFileSync(join(editor.workspace, file), "utf8");
  const command = async (file: string, title: string) => {
    await editor.workbench.openFile(file);
    await editor.workbench.runCommand(`GEPA: ${title}`);
  };

  before(async () => {
    model = await startScriptedModel();
    const task = (name: string, more = {}) => ({
      target: `${name}.md`,
      dataset: "rows.json",
      evaluator: "labels",
      concurrency: 1,
      ...more,
    });
    const tasks = {
      key: task("key"),
      score: task("score"),
      small: task("small", { budget: { maxCalls: 2 } }),
    };
    const settings = {
      "gepa.taskModel": "openai/task",
      "gepa.reflectionModel": "openai/reflect",
      "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
      "gepa.tasks": tasks,
    };
    const prompts = [...Object.keys(tasks), "bare"].map((name) => [
      `${name}.md`,
      `${SEED}This is ${name}.\n`,
    ]);
    editor = await launchEditor({
      workspace: {
        ...Object.fromEntries(prompts),
        "rows.json": parcelRows(60),
        ".vscode/settings.json": settings,
      },
      env: { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "the-first-key", GEPA_REUSE_REPLIES: "1" },
    });
  });
  beforeEach(async () => {
    model.requests.length = 0;
    model.options.reply = undefined;
    await editor.workbench.runCommand("Notifications: Clear All Notifications");
    await editor.workbench.runCommand("View: Close All Editors");
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("a limit that could try nothing is refused", async () => {
    await command("small.md", "Optimize this prompt");
    await editor.workbench.notificationButton("too small to try one proposal", "Open Settings").waitFor();
    assert.equal(model.requests.length, 0);
  });

  it("a new key resumes the run whose key was refused", async () => {
    const { workbench } = editor;
    model.options.reply = () => void (model.requests.length === 20 && (model.options.key = "the-second-key"));
    await command("key.md", "Optimize this prompt");
    await workbench.notificationButton("refused the key", "Set API Key").click();
    await workbench.reply("API key for openai", "the-second-key");
    await workbench
      .panel()
      .getByText(/\+50 points.*Yes, it is better/)
      .first()
      .waitFor();
    assert.equal(readdirSync(join(editor.workspace, ".gepa/runs")).length, 1);
  });

  it("an evaluation that is cut short shows what it has, and is finished", async () => {
    const { workbench } = editor;
    model.options.reply = () => ([31, 37].includes(model.requests.length) ? NO_CREDIT : undefined);
    await command("score.md", "Evaluate");
    await workbench.choose("How often should each row run?", "Once");
    await workbench.report(/on.30.rows/).waitFor();
    await workbench.notificationButton("has no credit left", "Try Again").click();
    await workbench.report(/on.35.rows/).waitFor();
    await command("score.md", "Evaluate");
    await workbench.choose("How often should each row run?", "Finish the last one");
    await workbench.report(/on.42.rows/).waitFor();
    assert.equal(model.requests.length, 44);
  });

  it("the next evaluation pays for nothing, until the kept replies are cleared", async () => {
    const { workbench } = editor;
    await command("score.md", "Evaluate");
    await workbench.choose("How often should each row run?", "Once");
    await workbench.report(/on.42.rows/).waitFor();
    assert.equal(model.requests.length, 0);
    await workbench.runCommand("GEPA: Clear Kept Model Replies");
    await workbench.notification(/Cleared \d+ kept replies/).waitFor();
    assert.equal(existsSync(join(editor.workspace, ".gepa/replies")), false);
  });

  it("drafting and the critic's check go on from where they failed", async () => {
    const { workbench } = editor;
    let drafted = 0;
    const answer = ({ messages: [{ content }] }: ChatRequest) => {
      if (content.startsWith("Judge an output")) return '{"feedback":"Fine.","score":1}';
      if (content.includes('"criteria"')) return '{"criteria":["The output is polite."]}';
      const cases = () => Array.from({ length: 6 }, () => ({ input: `An urgent crate ${++drafted}` }));
      return content.includes('"cases"') ? JSON.stringify({ cases: cases() }) : undefined;
    };
    model.options.reply = (request) => (model.requests.length === 3 ? NO_CREDIT : answer(request));
    await command("bare.md", "Optimize this prompt");
    await workbench.reply("What should this text achieve?", "Send each parcel the right way");
    await workbench.choose("Which examples", "Draft some for me");
    await workbench.choose("How much may one run use?", "Light");
    await workbench.dialog("Only 6 of 40 rows were drafted").waitFor();
    await workbench.dialogButton("Draft the Rest").click();
    for (let count = 1; count <= 5; count++) await workbench.choose(`good? (${count} of 5)`, "Bad");
    assert.equal(onDisk("bare.rows.jsonl").trimEnd().split("\n").length, 40);

    await workbench.waitForQuickInput("The critic agrees with you on 0 of 5");
    model.options.reply = () => NO_CREDIT;
    await workbench.pick("Have the model mend");
    const again = workbench.notificationButton("has no credit left", "Try Again");
    await again.waitFor();
    model.options.reply = answer;
    await again.click();
    await workbench.waitForQuickInput("The critic agrees with you on 0 of 5");
    await workbench.cancelQuickInput();
  });

  it("any command undoes an apply that was killed in a terminal", async () => {
    const { workbench, workspace } = editor;
    const undo = ["key.md", "score.md"].map((file) => ({
      file,
      before: btoa(onDisk(file)),
      after: hashOf("New"),
      tag: "00",
    }));
    mkdirSync(join(workspace, ".gepa/apply"), { recursive: true });
    writeFileSync(join(workspace, ".gepa/apply/undo.json"), JSON.stringify(undo));
    writeFileSync(join(workspace, "key.md"), "New");
    await workbench.runCommand("GEPA: Clear Kept Model Replies");
    await workbench.notification("An apply was cut short, and has been undone").waitFor();
    assert.equal(onDisk("key.md"), `${SEED}This is key.\n`);
  });
});
