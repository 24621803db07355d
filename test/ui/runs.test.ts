import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { after, before, describe, it } from "mocha";
import { ROOT } from "../../scripts/tools/paths";
import { parcelRows } from "../support/cli";
import { isolatedEnvironment } from "../support/editor/environment";
import { launchEditor, type Editor } from "../support/editor/launch";
import { LEARNED_RULE, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const HINT = "Think of the urgent ones.";
const LATER_HINT = "Mind the weight.";

describe("runs that are kept and steered:", () => {
  let model: ScriptedModel;
  let editor: Editor;
  /** Reflections wait here until a test lets one go. */
  const waiting: ((reply: string | undefined) => void)[] = [];
  const nextReflection = () =>
    until(() => (assert.ok(waiting.length > 0, "No reflection was asked for."), waiting.shift()!));
  const useless = (number: number) => `<proposal>${SEED}Be quick ${number}.</proposal>`;
  const button = (name: string) => editor.workbench.panel().getByRole("button", { name, exact: true });
  const shows = (text: string | RegExp) => editor.workbench.panel().getByText(text).first().waitFor();
  const onDisk = (file: string) => readFileSync(join(editor.workspace, file), "utf8");

  before(async () => {
    model = await startScriptedModel({
      reply: ({ model }) => (model === "reflect" ? new Promise((reply) => waiting.push(reply)) : undefined),
    });
    const task = (target: string) => ({
      target,
      dataset: "rows.json",
      evaluator: "labels",
      concurrency: 1,
      budget: { maxIterations: 3 },
    });
    const settings = {
      "gepa.taskModel": "ollama/task",
      "gepa.reflectionModel": "ollama/reflect",
      "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
      "gepa.tasks": { parcels: task("prompt.md"), nightly: task("night.md") },
    };
    editor = await launchEditor({
      workspace: {
        "prompt.md": SEED,
        "night.md": `${SEED}At night.\n`,
        "rows.json": parcelRows(60),
        ".vscode/settings.json": settings,
      },
      env: { OLLAMA_HOST: model.host },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("a run that a reload cut short is offered, and goes on with nothing paid twice", async () => {
    const { workbench } = editor;
    await workbench.openFile("prompt.md");
    await workbench.runCommand("GEPA: Optimize this prompt");
    await nextReflection();
    const { length } = model.requests;
    await workbench.reload();
    await workbench.notificationButton("The run of parcels was interrupted", "Resume").click();
    await until(() => assert.equal(waiting.length, 1));
    assert.equal(model.requests.length, length + 1);
  });

  it("it takes a hint and more budget, and pauses once the call in flight is in", async () => {
    const { workbench } = editor;
    await button("Hint…").click();
    await workbench.reply("A hint for the reflection model", HINT);
    await shows(`Your hint: ${HINT}`);
    await button("Add budget…").click();
    await workbench.reply("How many more iterations?", "2");
    await shows("Left: 4 of 5 iterations");
    await workbench.screenshot("steering");
    (await nextReflection())(useless(1));
    const second = await nextReflection();
    assert.ok(model.requests.at(-1)!.messages[0].content.includes(HINT));
    await button("Pause").click();
    await shows(/^Pausing/);
    second(useless(2));
    await shows("You paused it.");
    await shows(/2 to rewrite them/);
  });

  it("while it is paused it takes a hint and more budget too", async () => {
    const { workbench } = editor;
    const { length } = model.requests;
    await button("Hint…").click();
    await workbench.reply("A hint for the reflection model", LATER_HINT);
    await shows(`Your hint: ${LATER_HINT}`);
    await button("Add budget…").click();
    await workbench.reply("How many more iterations?", "1");
    await shows(/^Left: 4 of 6 iterations/);
    assert.equal(model.requests.length, length);
    await workbench.screenshot("paused");
  });

  it("after an edit it goes on from its own seed, and tries the edit as a candidate", async () => {
    const { workbench, page } = editor;
    await workbench.editor("prompt.md").click();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.insertText(LEARNED_RULE);
    await button("Resume").click();
    await workbench.dialogButton("Go On").click();
    const third = await nextReflection();
    assert.ok(model.requests.at(-1)!.messages[0].content.includes(LATER_HINT));
    await button("Try my edit").click();
    await shows("1 edit of yours will be tried next.");
    third(useless(3));
    await editor.workbench.result(/\+50 points.*Yes, it is better/);
    await shows("leader, your own edit of your prompt");
    await workbench.editor("prompt.md").click();
    await workbench.runCommand("File: Revert File");
  });

  it("a terminal's run shows live, resumed too, and its staged result awaits review", async () => {
    const { workbench, workspace: cwd } = editor;
    const { env, close } = await isolatedEnvironment({ OLLAMA_HOST: model.host, CI: "true" });
    const gepa = (...args: string[]) =>
      execa(process.execPath, [join(ROOT, "dist/cli.js"), ...args], { cwd, env, reject: false });
    const first = gepa("optimize", "--task", "nightly");
    await nextReflection();
    await workbench.runCommand("Explorer: Focus on GEPA Runs View");
    await workbench.run(/^running/).click();
    await shows("It runs in a terminal or another window.");
    first.kill("SIGKILL");
    await shows("It was interrupted");
    await workbench.screenshot("interrupted");

    const terminal = gepa("resume", join(".gepa/runs", readdirSync(join(cwd, ".gepa/runs")).sort().at(-1)!));
    const reply = await nextReflection();
    await shows("It runs in a terminal or another window.");
    reply(`<proposal>${SEED}At night.\n${LEARNED_RULE}</proposal>`);
    await terminal.finally(close);
    await editor.workbench.result(/\+50 points.*Yes, it is better/);
    await workbench.run(/^Awaiting review/).waitFor();
    await workbench.run(/^nightly.*confirmed/).click();
    await shows("This result was staged for review.");
    await workbench.screenshot("runs");
  });

  it("a winner is replayed", async () => {
    const { workbench } = editor;
    await workbench.run(/^nightly.*confirmed/).click({ button: "right" });
    await workbench.chooseMenuItem("Replay");
    await workbench.report(/Claimed:.*50.points.*Replayed:.*50.points/).waitFor();
  });

  it("a staged result that is accepted no longer awaits review", async () => {
    const { workbench } = editor;
    await workbench.run(/^nightly.*confirmed/).click();
    await button("Review changes").click();
    await workbench.codeLens("Whole text: confirmed, +50 points").waitFor();
    await workbench.codeLens(/Accept$/).click();
    await workbench.tab("(review").first().waitFor({ state: "hidden" });
    await workbench.runCommand("File: Save All Files");
    await workbench.run(/^Awaiting review/).waitFor({ state: "hidden" });
    // The view goes by the unsaved text, so it may be ahead of the file.
    await until(() => assert.ok(onDisk("night.md").includes(LEARNED_RULE), "The rule was not saved."));
  });

  it("a run is exported and deleted", async () => {
    const { workbench, workspace } = editor;
    const newest = readdirSync(join(workspace, ".gepa/runs")).sort().at(-1)!;
    const menu = async (item: string) => {
      await workbench
        .run(/^confirmed/)
        .first()
        .click({ button: "right" });
      await workbench.chooseMenuItem(item);
    };
    await menu("Export");
    await workbench.choose("Export as what?", "Markdown");
    await workbench.quickPickItem("night.md").waitFor();
    await workbench.quickInput.getByRole("button", { name: "OK" }).click();
    // The export opens and takes the focus, which would close a menu.
    await workbench.focusedEditor(`${newest}.md`).waitFor();
    assert.match(onDisk(`${newest}.md`), /^## nightly: confirmed/);
    await menu("Delete");
    await workbench.dialogButton("Delete").click();
    await until(() => assert.equal(existsSync(join(workspace, ".gepa/runs", newest)), false));
  });
});
