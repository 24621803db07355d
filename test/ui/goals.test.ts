import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { parcelRows } from "../support/cli";
import { launchEditor, type Editor } from "../support/editor/launch";
import { LONG_PROMPT, shortening } from "../support/longPrompt";
import { SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { twoModels } from "../support/twoModels";
import { until } from "../support/until";

const rowsOf = (thing: string) =>
  parcelRows(60).map(({ input, expected }) => ({ input: input.replace("crate", thing), expected }));
const LOPSIDED = Array.from({ length: 25 }, (_, at) =>
  at % 5 ? `A slow tube ${at},road` : `An urgent tube ${at},air`,
);

describe("goals and metrics, in the editor:", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const savedTask = (name: string) =>
    JSON.parse(readFileSync(join(editor.workspace, ".vscode/settings.json"), "utf8"))["gepa.tasks"][name];

  before(async () => {
    model = await startScriptedModel({ moreModels: ["small"] });
    const task = {
      evaluator: "labels",
      margin: 0.2,
      budget: { maxIterations: 2 },
      search: { examples: false },
    };
    editor = await launchEditor({
      workspace: {
        "long.md": LONG_PROMPT,
        "long.json": rowsOf("crate"),
        "moving.md": SEED,
        "moving.json": rowsOf("sack"),
        "rare.md": SEED,
        "rare.csv": ["input,expected", ...LOPSIDED].join("\n"),
        ".vscode/settings.json": {
          "gepa.taskModel": "ollama/task",
          "gepa.reflectionModel": "ollama/reflect",
          "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
          "gepa.tasks": {
            long: { ...task, target: "long.md", dataset: "long.json" },
            moving: { ...task, target: "moving.md", dataset: "moving.json" },
          },
        },
      },
      env: { OLLAMA_HOST: model.host },
    });
    // Each wait here is for a whole run.
    editor.page.setDefaultTimeout(90_000);
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("Shorten this prompt keeps its goal through a pause, and any point of the trade-off can be reviewed", async () => {
    const { workbench } = editor;
    const panel = workbench.panel();
    model.options.reply = (request) =>
      request.model === "reflect" ? { status: 401, error: { message: "Not today." } } : shortening(request);
    await workbench.openFile("long.md");
    await workbench.rightClickInEditor("long.md");
    await workbench.menuItem("Shorten this prompt").waitFor();
    await editor.page.keyboard.press("Escape");
    await editor.page.getByRole("button", { name: "GEPA Prompts Section" }).click();
    await workbench.prompt("Urgent parcels").first().click({ button: "right" });
    await workbench.chooseMenuItem("Shorten this prompt");
    await panel.getByText(/Mend the cause, then resume/).waitFor();

    model.options.reply = shortening;
    await panel.getByRole("button", { name: "Resume" }).click();
    await workbench.result(/0 points on.*Yes, it is no worse/);
    await panel.getByText(/For each thousand calls it saves [\d,]+ tokens and \$0\.\d+/).waitFor();
    await panel.getByText("the margin, a loss of 20 points").waitFor();
    assert.equal(savedTask("long").goal, undefined);
    await workbench.runCommand("Notifications: Clear All Notifications");
    await workbench.screenshot("no-worse");

    await panel.getByLabel("against").selectOption("tokens");
    await panel.getByText("tokens for each call (lower is better)").waitFor();
    await panel.getByLabel("Versions by score and tokens").locator("#mark-c1").click();
    await workbench.screenshot("score-against-tokens");
    await panel.getByLabel("Details").getByLabel("Review version 1").click();
    await until(async () => assert.match(await workbench.diffText(), /depot 4 has a long history\.\n$/));
  });

  it("a shortening that can't be resumed is started anew as a shortening", async () => {
    const { workbench } = editor;
    writeFileSync(join(editor.workspace, "long.json"), JSON.stringify(rowsOf("barrel").slice(0, 50)));
    await workbench.runCommand("GEPA: Resume");
    await workbench.choose("Which run?", /^long$/);
    await workbench.notificationButton("This has changed since the run began", "Start a New Run").click();
    await workbench.result(/on 15 examples kept aside.*no worse/);
  });

  it("Move to Another Model tests the move, and switches the task only when asked", async () => {
    const { workbench } = editor;
    const panel = workbench.panel();
    model.options.reply = twoModels({ knowsAnyway: true });
    await workbench.openFile("moving.md");
    await workbench.runCommand("GEPA: Move to Another Model…");
    await workbench.choose("Which model do you want to move to?", "ollama/small");
    await workbench.result(/your prompt on ollama\/task.*version \d on ollama\/small.*Yes/);
    await workbench.screenshot("move");
    assert.equal(savedTask("moving").taskModel, undefined);
    await panel.getByRole("button", { name: "Switch to ollama/small" }).click();
    await workbench.notification("now runs on ollama/small").waitFor();
    assert.equal(savedTask("moving").taskModel, "ollama/small");
  });

  it("set-up suggests macro-F1 for lopsided labels", async () => {
    const { workbench } = editor;
    model.options.reply = undefined;
    await workbench.rightClickInExplorer("rare.md");
    await workbench.chooseMenuItem("Optimize this prompt");
    await workbench.reply("What should this text achieve?", "");
    await workbench.choose("Which examples", "rare.csv");
    await workbench.choose("How is a result scored?", "equals the right answer");
    await workbench.waitForQuickInput("Should rare labels count");
    await workbench.screenshot("set-up-metric");
    await workbench.pick("Yes, by macro-F1");
    await workbench.choose("How much may one run use?", "Light");
    await workbench
      .panel()
      .getByText(/points in macro-F1/)
      .waitFor();
    assert.equal(savedTask("rare").metric, "macro-f1");
  });
});
