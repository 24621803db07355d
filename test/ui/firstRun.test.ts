import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { after, before, describe, it } from "mocha";
import { launchEditor, type Editor } from "../support/editor/launch";
import { IMPROVED, LEARNED_RULE, REWORDED_OPENING, ROWS_CSV, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const RESULT = /\+44 points on the examples.*Can't tell\. There were too few examples/;

// One user's first sitting, in order: each test goes on from where the one before left the editor.
describe("a first run, from right-click to accepted hunk,", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const onDisk = (file: string) => readFileSync(join(editor.workspace, file), "utf8");
  const optimize = async () => {
    await editor.workbench.openFile("prompt.md");
    await editor.workbench.rightClickInEditor("prompt.md");
    await editor.workbench.chooseMenuItem("Optimize this prompt");
  };
  const answerUpToBudget = async () => {
    const { workbench } = editor;
    await workbench.waitForQuickInput("What should this text achieve?");
    await workbench.answer("Send each parcel the right way");
    await workbench.waitForQuickInput("Which examples");
    assert.deepEqual(await workbench.quickPickItems(), [
      "parcels.csv",
      "far/away/other.jsonl",
      "Another file…",
      "Draft some for me",
      "No examples",
    ]);
    await workbench.pick("parcels.csv");
    await workbench.waitForQuickInput("How is a result scored?");
    await workbench.screenshot("set-up");
    await workbench.pick("equals the right answer");
    await workbench.waitForQuickInput("Which model runs the prompt?");
    await workbench.pick("ollama/task");
    await workbench.waitForQuickInput("Which model reflects");
    await workbench.pick("ollama/reflect");
    await workbench.waitForQuickInput("How much may one run use?");
  };

  before(async () => {
    const markup = "<img src=x onerror=alert(1)> no hurry";
    model = await startScriptedModel();
    editor = await launchEditor({
      workspace: {
        "prompt.md": SEED,
        "parcels.csv": `${ROWS_CSV}${markup},road\n`,
        "far/away/other.jsonl": "{}",
        "package.json": {},
      },
      env: { OLLAMA_HOST: model.host },
      userSettings: { "diffEditor.renderSideBySide": true, "editor.codeLens": false },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("writes nothing when the last question is cancelled", async () => {
    await optimize();
    await answerUpToBudget();
    await editor.workbench.cancelQuickInput();
    assert.deepEqual(
      [".vscode", ".gepa"].filter((name) => existsSync(join(editor.workspace, name))),
      [],
    );
    assert.equal(model.requests.length, 0);
  });

  it("offers the models of an Ollama that is slow to list them, as on a busy machine", async () => {
    const { workbench } = editor;
    model.options.beforeListing = () => setTimeout(2500);
    await workbench.runCommand("GEPA: Choose Models");
    await workbench.waitForQuickInput("Which model runs the prompt?");
    const offered = await workbench.quickPickItems();
    model.options.beforeListing = undefined;
    await workbench.cancelQuickInput();
    assert.deepEqual(offered.slice(0, 2), ["ollama/reflect", "ollama/task"]);
  });

  it("sets up from what is already there, and runs", async () => {
    await optimize();
    await answerUpToBudget();
    await editor.workbench.pick("The standard budget");
    await editor.workbench.result(RESULT);
    await editor.workbench.statusBarItem("GEPA: unconfirmed").waitFor();
    assert.deepEqual(JSON.parse(onDisk(".vscode/settings.json")), {
      "gepa.evaluators": { equals: { type: "checks", checks: [{ type: "equals", ignoreCase: true }] } },
      "gepa.taskModel": "ollama/task",
      "gepa.reflectionModel": "ollama/reflect",
      "gepa.tasks": {
        prompt: {
          target: "prompt.md",
          objective: "Send each parcel the right way",
          dataset: "parcels.csv",
          evaluator: "equals",
        },
      },
    });
    assert.equal(onDisk("prompt.md"), SEED);
  });

  it("marks the frontier, and shows any cell's row, output, score and diagnostics as text", async () => {
    const panel = editor.workbench.panel();
    assert.deepEqual(await panel.locator(".strengths .id").allTextContents(), ["version 1"]);
    await panel.locator('.heatmap [title^="your prompt"][title$="An urgent violin"]').click();
    await panel.getByText("your prompt on parcels.csv, line 8").waitFor();
    const [input, expected, output, score, ...rest] = await panel.locator("dd").allTextContents();
    assert.deepEqual(
      [input, expected, output, score, rest.at(-1)],
      ["An urgent violin", "air", "road", "0", 'Wrong: the right answer is "air".'],
    );
    await editor.workbench.screenshot("panel");

    await panel.locator('.heatmap [title^="version 1"][title*="onerror"]').click();
    await panel.locator("dd", { hasText: "<img src=x onerror=alert(1)>" }).waitFor();
    assert.equal(await panel.locator("img").count(), 0);
  });

  it("opens an inline diff whatever the user's settings, and leaves the file untouched", async () => {
    const { workbench } = editor;
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    await workbench.codeLens("Accept All").waitFor();
    await workbench.screenshot("review");
    assert.doesNotMatch((await workbench.diff().getAttribute("class")) ?? "", /side-by-side/);
    assert.equal(await workbench.diffText(), IMPROVED);
    assert.equal(await editor.page.locator(".tab.dirty").count(), 0);
  });

  it("accepts one hunk, and undoes it from the diff tab", async () => {
    const { workbench, page } = editor;
    await workbench
      .codeLens(/Accept$/)
      .first()
      .click();
    await workbench.codeLens("Accept All").waitFor({ state: "hidden" });
    await page.keyboard.press("ControlOrMeta+s");
    await until(() => assert.equal(onDisk("prompt.md"), SEED.replace("Sort each parcel.", REWORDED_OPENING)));

    await page.keyboard.press("ControlOrMeta+z");
    await workbench.codeLens("Accept All").waitFor();
    await page.keyboard.press("ControlOrMeta+s");
    await until(() => assert.equal(onDisk("prompt.md"), SEED));
  });

  it("still has the candidate after a reload, and the file as it was", async () => {
    await editor.workbench.reload();
    assert.equal(onDisk("prompt.md"), SEED);
    await editor.workbench.result(RESULT);
    await editor.workbench.runCommand("GEPA: Review a Candidate");
    await editor.workbench.waitForQuickInput("Which version");
    await editor.workbench.pick("version 1");
    await editor.workbench.codeLens("Accept All").waitFor();
    assert.equal(await editor.workbench.diffText(), IMPROVED);
  });

  it("keeps what the user types during the review", async () => {
    const { workbench, page } = editor;
    await workbench.openFile("prompt.md");
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.insertText(" quickly");
    await workbench.tab("review version 1").click();
    await workbench.codeLensLabel("Conflict with your edit").waitFor();
    await until(async () => assert.equal(await workbench.codeLens(/Accept$/).count(), 1));
    await workbench.screenshot("conflict");
    await workbench.codeLens(/Accept$/).click();
    await workbench.codeLens("Accept All").waitFor({ state: "hidden" });
    await workbench.codeLens("Keep Mine").click();
    await workbench.tab("review version 1").waitFor({ state: "hidden" });
    assert.equal(
      await workbench.editorText("prompt.md"),
      `${SEED.replace("parcel.", "parcel quickly.")}${LEARNED_RULE}\n`,
    );
  });

  it("takes one click the second time, from the Explorer, on the unsaved text", async () => {
    model.requests.length = 0;
    model.options.reply = undefined;
    await editor.workbench.rightClickInExplorer("prompt.md");
    await editor.workbench.chooseMenuItem("Optimize this prompt");
    await editor.workbench.result(/100% your prompt.*No version beat your prompt/);
    assert.match(model.requests[0].messages[0].content, /parcel quickly/);
    assert.equal(onDisk("prompt.md"), SEED);
  });

  it("reopens a saved run", async () => {
    const { workbench } = editor;
    await workbench.runCommand("GEPA: Open a Saved Run");
    await workbench.waitForQuickInput("Which run?");
    await workbench.quickInput.getByText("unconfirmed", { exact: true }).click();
    await workbench.result(RESULT);
    await (await workbench.panelTab("Iterations")).getByRole("button", { name: "Reflection 1" }).click();
    await workbench.panel().locator("dd", { hasText: LEARNED_RULE }).waitFor();
  });
});
