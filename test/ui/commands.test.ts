import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { parse } from "jsonc-parser";
import { launchEditor, type Editor } from "../support/editor/launch";
import { IMPROVED, SEED } from "../support/parcels";
import { assertEnds, ENDLESS_SCRIPT, endlessChildIn } from "../support/processes";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const SETTINGS = `{
  "gepa.reflectionModel": "ollama/reflect",
  "gepa.evaluators": {
    // This comment must survive set-up.
    "endless": { "type": "command", "command": "node endless.cjs" }
  },
  "gepa.tasks": { "slow": { "target": "slow.md", "evaluator": "endless" } }
}
`;

describe("an evaluator command", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const optimize = async (file: string) => {
    await editor.workbench.rightClickInExplorer(file);
    await editor.workbench.chooseMenuItem("Optimize this prompt");
  };

  before(async () => {
    model = await startScriptedModel();
    editor = await launchEditor({
      workspace: {
        ".vscode/settings.json": SETTINGS,
        "slow.md": SEED,
        "empty.md": "",
        "endless.cjs": ENDLESS_SCRIPT,
        "score.cjs": 'console.log(process.env.GEPA_CANDIDATE.includes("Urgent") ? 0.9 : 0.4)',
      },
      env: { OLLAMA_HOST: model.host },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("from the workspace doesn't run until it is approved", async () => {
    await optimize("slow.md");
    await editor.workbench.dialog("node endless.cjs").waitFor();
    await editor.workbench.dialogButton("Cancel").click();
    await editor.workbench.dialog().waitFor({ state: "hidden" });
    assert.deepEqual(
      ["child.pid", ".gepa"].filter((name) => existsSync(join(editor.workspace, name))),
      [],
    );
  });

  it("shows progress, and ends with its children on Stop", async () => {
    const { workbench } = editor;
    await optimize("slow.md");
    await workbench.dialogButton("Run").click();
    const child = await endlessChildIn(editor.workspace);
    await workbench.statusBarItem("GEPA: 0% of budget").waitFor();
    await workbench.panel().getByText("Scoring your prompt").waitFor();
    await workbench.panel().getByRole("button", { name: "Stop" }).click();
    await workbench.panel().getByText("You stopped it.").waitFor();
    await workbench.statusBarItem("GEPA: stopped").waitFor();
    await assertEnds(child);
  });

  it("scores a seed drafted for an empty file", async () => {
    const { workbench } = editor;
    await optimize("empty.md");
    await workbench.waitForQuickInput("There is no text yet");
    await workbench.answer("Sort parcels");
    await workbench.waitForQuickInput("Which examples");
    await workbench.pick("No examples");
    await workbench.waitForQuickInput("How is a result scored?");
    await workbench.pick("A shell command");
    await workbench.waitForQuickInput("The command that scores");
    await workbench.answer("node score.cjs");
    await workbench.waitForQuickInput("How much may one run use?");
    await workbench.pick("A number of evaluator calls");
    await workbench.waitForQuickInput("The most evaluator calls");
    await workbench.answer("48");

    await workbench.result(/\+0\.5 .*Yes, it is better on these inputs/);
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    await workbench.codeLens(/Accept$/).waitFor();
    await workbench.screenshot("seedless");
    // A page can report its focus late, and only the active group shows its buttons.
    await workbench.tab("review version 1").click();
    await editor.page.getByRole("button", { name: /^Accept All/ }).click();
    await workbench.tab("review version 1").waitFor({ state: "hidden" });
    assert.equal(await workbench.editorText("empty.md"), IMPROVED);

    const settings = readFileSync(join(editor.workspace, ".vscode/settings.json"), "utf8");
    assert.match(settings, /This comment must survive set-up/);
    assert.deepEqual(parse(settings)["gepa.tasks"].empty, {
      target: "empty.md",
      objective: "Sort parcels",
      evaluator: "empty",
      budget: { maxCalls: 48 },
    });
  });

  it("has completion and hover help in settings.json", async () => {
    const { workbench, page } = editor;
    await workbench.openFile(".vscode/settings.json");
    await workbench.editor(".vscode/settings.json").getByText('"node score.cjs"').click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(",");
    await until(async () => {
      await page.keyboard.press("Escape");
      await page.keyboard.press("Control+Space");
      await page.locator(".suggest-widget").getByText("timeoutSeconds").waitFor({ timeout: 3000 });
    });
    await page.keyboard.press("Escape");
    await page.keyboard.press("Backspace");
    await workbench.editor(".vscode/settings.json").getByText('"node score.cjs"').click();
    await workbench.runCommand("Show or Focus Hover");
    await page.locator(".monaco-hover", { hasText: "Runs in the workspace folder" }).waitFor();
  });
});
