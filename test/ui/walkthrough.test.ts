import assert from "node:assert/strict";
import { after, before, describe, it } from "mocha";
import { EXAMPLES } from "../../scripts/tools/paths";
import { cellOf } from "../../src/datasets/columns";
import { loadRows } from "../../src/datasets/loadRows";
import { inputOf, proposing } from "../support/cli";
import { type Editor, launchEditor } from "../support/editor/launch";
import { type ScriptedModel, startScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const RULE = "Follow the house rules.";

describe("the walkthrough", () => {
  let editor: Editor;
  let model: ScriptedModel;

  before(async () => {
    const { rows } = await loadRows(EXAMPLES, "jobs/reports.csv");
    const jobs = new Map(rows.map((row) => [cellOf(row, "input"), cellOf(row, "expected")]));
    const reflect = proposing((parent) => `${parent}\n${RULE}`)!;
    model = await startScriptedModel({
      reply: (request) =>
        reflect(request) ??
        (request.messages[0].content.includes(RULE) ? jobs.get(inputOf(request)) : "1234: wheel"),
    });
    editor = await launchEditor({
      workspace: {},
      env: { OLLAMA_HOST: model.host },
    });
  });

  after(() => Promise.all([editor.close(), model.close()]));

  it("goes from an empty folder to an accepted diff", async () => {
    const { workbench } = editor;
    await workbench.runCommand("Welcome: Open Walkthrough");
    await workbench.choose(/walkthrough/, "Optimize your first prompt");
    await workbench.walkthroughButton("Try It on a Sample Prompt").waitFor();
    await workbench.panel().getByText("What a run does").waitFor();
    await workbench.screenshot("walkthrough");
    await workbench.walkthroughButton("Try It on a Sample Prompt").click();
    await workbench.choose("Which model runs the prompt?", "ollama/task");
    await workbench.choose("Which model reflects", "ollama/reflect");
    await workbench.statusBarItem("GEPA: confirmed").waitFor();
    await workbench.tab("Welcome").click();
    await workbench.page.locator(".getting-started-step", { hasText: "Accept the diff" }).click();
    await workbench.walkthroughButton("Review the Changes").click();
    await workbench.codeLens(/Accept$/).click();
    await workbench.tab("(review").waitFor({ state: "hidden" });
    assert.ok((await workbench.editorText("gepa-sample/prompt.md")).includes(RULE));

    await workbench.tab("Welcome").click();
    for (const step of ["Start a run", "Read the verdict", "Accept the diff"])
      await workbench.doneStep(step).waitFor();
    await workbench.screenshot("walkthrough-done");
  });

  it("is backed by a page with nothing broken, and a manual whose picture and links work", async () => {
    const { workbench, page } = editor;
    await workbench.runCommand("View: Close All Editors");
    await workbench.dialogButton("Don't Save").click();
    await workbench.runCommand("Extensions: Show Installed Extensions");
    await page.locator(".extension-list-item", { hasText: "GEPA Prompt Optimizer" }).first().click();
    await workbench.panel().getByText("GEPA: Open the Manual").waitFor();
    assert.equal(await workbench.panel().locator("img").count(), 0);
    assert.equal(await workbench.panel().locator('a[href]:not([href^="https:"]):not([href="#"])').count(), 0);
    await workbench.screenshot("extension-page");

    await workbench.runCommand("View: Close All Editors");
    await workbench.runCommand("GEPA: Open the Manual");
    const picture = workbench.panel().getByRole("img", { name: /inline diff/ });
    await until(async () => {
      assert.ok(
        await picture.evaluate((image: HTMLImageElement) => image.naturalWidth > 0),
        "It is not drawn.",
      );
    });
    await workbench.screenshot("manual");
    await workbench.panel().getByRole("link", { name: "Editor", exact: true }).click();
    await workbench.panel().getByRole("heading", { name: "In the editor" }).waitFor();
  });
});
