import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { parcelRows } from "../support/cli";
import { accessibilityFaults } from "../support/editor/accessibility";
import { temporaryFolder } from "../support/editor/folders";
import { launchEditor, type Editor } from "../support/editor/launch";
import { commitAll } from "../support/git";
import { LEARNED_RULE, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const LINES = [
  "input,expected,desk",
  ...parcelRows(60).map(({ input, expected }) => `${input},${expected},parcels`),
  ...Array.from({ length: 6 }, (_, at) => `Not urgent #${at}#,road,letters`),
];
/** As Excel saves it. */
const ROWS = `\uFEFF${LINES.join("\r\n")}\r\n`;

describe("Compare with…", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const panel = () => editor.workbench.panel();
  const button = (name: string) => panel().getByRole("button", { name, exact: true }).first();
  const result = (text: RegExp) => panel().getByRole("status").filter({ hasText: text }).waitFor();
  const rowsOnDisk = () => readFileSync(join(editor.workspace, "rows.csv"), "utf8");
  const typeAtEnd = async (text: string) => {
    await editor.workbench.editor("prompt.md").locator(".view-line").first().click();
    await editor.page.keyboard.press("Control+End");
    await editor.page.keyboard.insertText(text);
  };

  before(async () => {
    model = await startScriptedModel({ cost: 0.001 });
    const workspace = temporaryFolder({
      "prompt.md": SEED,
      "rows.csv": ROWS,
      ".vscode/settings.json": {
        "gepa.taskModel": "ollama/task",
        "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
        "gepa.tasks": { parcels: { target: "prompt.md", dataset: "rows.csv", evaluator: "labels" } },
      },
    });
    commitAll(workspace);
    editor = await launchEditor({ workspace, env: { OLLAMA_HOST: model.host, GEPA_REUSE_REPLIES: "1" } });
    await editor.workbench.openFile("prompt.md");
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("sets an unsaved edit against the last commit, and goes on after a stop", async () => {
    const { workbench } = editor;
    await typeAtEnd(LEARNED_RULE);
    model.options.reply = () => (model.requests.length > 20 ? { hang: true } : undefined);
    await workbench.codeLens("Compare with").click();
    await workbench.waitForQuickInput("Compare your prompt with what?");
    await workbench.screenshot("compare-choices");
    await workbench.pick("The last commit");
    await result(/Comparing with HEAD.*20 of \d+ calls/);
    await workbench.screenshot("compare-live");
    await button("Stop").click();
    await button("Go on").waitFor();
    model.options.reply = undefined;
    model.requests.length = 0;
    await button("Go on").click();

    await result(/Better, but not confirmed: \+\d+ points.*no confirmation/);
    const [, rows] = /on (\d+) search rows/.exec(await panel().getByRole("status").innerText())!;
    assert.equal(model.requests.length, 2 * Number(rows) - 20);
    await panel()
      .getByText(/The whole got better, but 2 slices got worse\..*Where desk is "letters"/)
      .waitFor();
    await panel()
      .getByRole("row", { name: /Cost of 1,000 calls \$1\.00 \$1\.00/ })
      .waitFor();
    assert.match(
      await panel().locator(".difference").first().innerText(),
      /Broken[^]*Not urgent[^]*HEAD[^]*road[^]*your prompt[^]*air/,
    );
    await workbench.screenshot("compare-result");
    assert.deepEqual(await accessibilityFaults(panel()), []);
  });

  it("runs only the new text after one more edit", async () => {
    await typeAtEnd(" Be brief.");
    model.requests.length = 0;
    await button("Compare again").click();
    await until(() => assert.notEqual(model.requests.length, 0));
    await panel()
      .getByText(/model calls reused/)
      .waitFor();
    await button("Compare again").waitFor();
    assert.deepEqual(
      new Set(model.requests.map(({ messages }) => messages[0].content.endsWith("Be brief."))),
      new Set([true]),
    );
  });

  it("shows scores by a column, and a confusion matrix that leads to its rows", async () => {
    await editor.workbench.panelTab("Slices");
    await panel().getByLabel("Scores by").first().selectOption("desk");
    await panel()
      .getByRole("row", { name: /letters \d 100% 0% ✗ worse/ })
      .waitFor();
    await panel()
      .getByRole("button", { name: /expected road, given air/ })
      .click();
    await panel()
      .locator("aside")
      .getByText(/Not urgent/)
      .waitFor();
    await panel().getByRole("table", { name: "Confusion matrix" }).scrollIntoViewIfNeeded();
    await editor.workbench.screenshot("compare-slices");
    assert.deepEqual(await accessibilityFaults(panel()), []);
  });

  it("corrects a row, marks it and adds one in the user's own file, and each can be undone", async () => {
    const { workbench, page } = editor;
    const input = await panel()
      .locator("aside")
      .getByText(/Not urgent/)
      .innerText();
    const holds = (text: string) => until(() => assert.equal(rowsOnDisk(), text));
    const corrected = ROWS.replace(`${input},road`, `${input},air`);
    await button("Correct answer…").click();
    await workbench.choose("What is the right answer?", "This output");
    await holds(corrected);
    await workbench.screenshot("compare-corrected");

    await button("Must pass").click();
    await until(() => assert.ok(rowsOnDisk().includes(`${input},air,letters,true\r\n`), rowsOnDisk()));
    await workbench.notificationButton("Marked as must-pass", "Undo").click();
    await holds(corrected);

    await button("Add row…").click();
    await workbench.reply("the new row's input", "Hardly urgent, really");
    await workbench.reply("its right answer", "road");
    await workbench.reply("its desk", "letters");
    await holds(`${corrected}"Hardly urgent, really",road,letters\r\n`);
    await workbench.editor("rows.csv").locator(".view-line").last().click();
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Control+s");
    await holds(corrected);
  });

  it("confirms on the rows kept aside, once asked", async () => {
    await button("Confirm…").click();
    await editor.workbench.dialogButton("Confirm").click();
    await result(/on \d+ rows the search never saw/);
    await panel()
      .getByRole("row", { name: /Score on the rows kept aside/ })
      .waitFor();
    await editor.workbench.screenshot("compare-confirmed");
  });

  it("is offered in the Prompts view", async () => {
    const { workbench, page } = editor;
    await page.getByRole("button", { name: "GEPA Prompts Section" }).click();
    await workbench.prompt("task parcels").hover();
    await workbench.prompt("task parcels").getByRole("button", { name: "Compare with" }).click();
    await workbench.choose("Compare your prompt with what?", "The saved file");
    await panel()
      .getByRole("row", { name: /the saved file your prompt/ })
      .waitFor();
  });

  it("compares two models from the right-click menu, and leaves the settings alone", async () => {
    const { workbench, workspace } = editor;
    const settings = () => readFileSync(join(workspace, ".vscode/settings.json"), "utf8");
    const before = settings();
    await workbench.openFile("prompt.md");
    await workbench.rightClickInEditor("prompt.md");
    await workbench.chooseMenuItem("Compare with");
    await workbench.choose("Compare your prompt with what?", "Another model");
    await workbench.choose("Which other model?", "ollama/reflect");
    await panel()
      .getByRole("row", { name: /ollama\/reflect ollama\/task/ })
      .waitFor();
    await panel()
      .getByRole("row", { name: /Time of a call/ })
      .waitFor();
    assert.equal(settings(), before);
  });
});
