import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { proposing } from "../support/cli";
import { temporaryFolder } from "../support/editor/folders";
import { launchEditor, type Editor } from "../support/editor/launch";
import { copyExamples, agentThatKeepsRules } from "../support/exampleWorkspace";
import { HOUSE_RULES, MENDED_SEARCH, retrievalModels } from "../support/programModel";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

describe("whole programs, in the examples:", function () {
  this.timeout(600_000);
  let model: ScriptedModel;
  let editor: Editor;
  /** While this file is there, the agent fails as under a rate limit. */
  let outage: string;
  let agent: string;
  const onDisk = (file: string) => readFileSync(join(editor.workspace, file), "utf8");
  const optimize = async (file: string, words: string) => {
    await editor.workbench.openFile(file);
    await editor.workbench.openMenuAt(file, words);
    await editor.workbench.chooseMenuItem("Optimize this prompt");
  };
  const ending = (sentence: RegExp) => editor.workbench.result(sentence, 180_000);
  const acceptAll = async () => {
    const { workbench } = editor;
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    const [one, all] = [workbench.codeLens(/Accept$/).first(), workbench.codeLens("Accept All")];
    await one.waitFor();
    await ((await all.count()) > 0 ? all : one).click();
    await workbench.tab("(review").first().waitFor({ state: "hidden" });
    await workbench.runCommand("File: Save All Files");
  };

  before(async () => {
    model = await startScriptedModel({ reply: retrievalModels });
    const workspace = temporaryFolder();
    copyExamples(workspace);
    // The agent's task is set up in the editor, as a user's own would be.
    const settings = JSON.parse(readFileSync(join(workspace, ".vscode/settings.json"), "utf8"));
    settings["gepa.tasks"] = {
      retrieval: { ...settings["gepa.tasks"].retrieval, concurrency: 2, budget: { maxCalls: 60 } },
    };
    settings["gepa.evaluators"] = {
      fact: settings["gepa.evaluators"].fact,
      supported: settings["gepa.evaluators"].supported,
    };
    writeFileSync(join(workspace, ".vscode/settings.json"), JSON.stringify(settings));
    outage = join(temporaryFolder(), "outage");
    const isDown = `fs.existsSync(${JSON.stringify(outage)}) && (console.error("Rate limit reached"), process.exit(1))`;
    // Like a real agent's steps, its log shows what it read, so a ruined file raises no doubt.
    const logs = `console.error("Read", guide.slice(0, 20))`;
    agent = agentThatKeepsRules(`${isDown} || ${logs} || guide.includes("RangeError")`);
    editor = await launchEditor({
      workspace,
      userSettings: { "gepa.taskModel": "ollama/task", "gepa.reflectionModel": "ollama/reflect" },
      env: { OLLAMA_HOST: model.host },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("a retrieval program shows its steps, and only its faulty prompt changes", async () => {
    const { workbench } = editor;
    const before = onDisk("retrieval/prompts.mjs");
    await optimize("retrieval/prompts.mjs", "general topic");
    await workbench.dialogButton("Run").click();
    await ending(/Yes, it is better/);
    await workbench
      .panel()
      .getByText(/never sent "greet", "translate", "shorten"/)
      .first()
      .waitFor();
    await workbench.screenshot("program-result");

    await workbench.panelTab("Iterations");
    await workbench.panel().locator(".iteration .cell").first().click();
    const names = workbench
      .panel()
      .getByRole("complementary", { name: "Details" })
      .locator("dt", { hasText: /^step/ });
    await names.last().scrollIntoViewIfNeeded();
    assert.deepEqual(await names.allTextContents(), [
      "step 1 (search, task): input",
      "step 1: output",
      "step 2 (answer, task): input",
      "step 2: output",
    ]);
    await workbench.screenshot("program-steps");

    await acceptAll();
    await until(() =>
      assert.equal(
        onDisk("retrieval/prompts.mjs"),
        before.replace(/Name the general.*names\./, MENDED_SEARCH),
      ),
    );
  });

  it("an AGENTS.md is set up by quick picks, outlasts its agent's outage, and gains the house rules", async () => {
    const { workbench } = editor;
    const withRules = proposing((parent) => `${parent}\n\n${HOUSE_RULES}`)!;
    model.options.reply = (request) => {
      writeFileSync(outage, "");
      return withRules(request);
    };
    await workbench.runCommand("View: Close All Editors");
    await workbench.runCommand("Notifications: Clear All Notifications");
    await optimize("coding/AGENTS.md", "Keep each change");
    await workbench.reply("What should this text achieve?", "Pass review");
    await workbench.choose("Which examples", "tasks.jsonl");
    await workbench.waitForQuickInput("How is a result scored?");
    await workbench.filterAndPick("An agent does each task");
    await workbench.reply("The command that runs the agent", `cd coding && "${agent}"`);
    await workbench.reply("The command that runs the tests", "node coding/hidden-tests.mjs");
    await workbench.waitForQuickInput("tests that the agent must not see");
    await workbench.screenshot("agent-set-up");
    await workbench.answer("");
    await workbench.choose("How much may one run use?", "The standard budget");

    await ending(/now fails on a call that it passed before.*Rate limit reached/);
    await workbench.screenshot("agent-paused");
    rmSync(outage);
    model.options.reply = withRules;
    await workbench.panel().getByRole("button", { name: "Resume" }).click();
    await ending(/\+75 points.*Yes, it is better/);
    await acceptAll();
    await until(() =>
      assert.ok(onDisk("coding/AGENTS.md").endsWith(`${HOUSE_RULES}\n`), "The rules are not there."),
    );
    assert.doesNotMatch(onDisk("coding/src/fares.mjs"), /given/);
  });
});
