import assert from "node:assert/strict";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { after, before, describe, it } from "mocha";
import { ROOT } from "../../scripts/tools/paths";
import { parcelRows } from "../support/cli";
import { isolatedEnvironment } from "../support/editor/environment";
import { launchEditor, type Editor } from "../support/editor/launch";
import { IMPROVED, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

describe("what changes on disk:", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const shows = (text: string | RegExp) => editor.workbench.panel().getByText(text).first().waitFor();
  const write = (file: string, text: string) => writeFileSync(join(editor.workspace, file), text);
  const runFolder = () => {
    const runs = join(editor.workspace, ".gepa/runs");
    return join(runs, readdirSync(runs)[0]);
  };

  before(async () => {
    model = await startScriptedModel({
      reply: ({ model }) => (model === "reflect" ? new Promise(() => undefined) : undefined),
    });
    const task = {
      target: "prompt.md",
      dataset: "rows.json",
      evaluator: "labels",
      budget: { maxIterations: 2 },
    };
    editor = await launchEditor({
      workspace: {
        "prompt.md": SEED,
        "rows.json": parcelRows(60),
        ".vscode/settings.json": {
          "gepa.taskModel": "ollama/task",
          "gepa.reflectionModel": "ollama/reflect",
          "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
          "gepa.tasks": { parcels: task },
        },
      },
      env: { OLLAMA_HOST: model.host },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("the status bar follows a stopped run that a terminal finishes", async () => {
    const { workbench, workspace: cwd } = editor;
    await workbench.openFile("prompt.md");
    await workbench.runCommand("GEPA: Optimize this prompt");
    await until(() =>
      assert.ok(
        model.requests.some((request) => request.model === "reflect"),
        "No reflection was asked for.",
      ),
    );
    await workbench.panel().getByRole("button", { name: "Stop", exact: true }).click();
    await workbench.statusBarItem("GEPA: stopped").waitFor();

    model.options.reply = undefined;
    const { env, close } = await isolatedEnvironment({ OLLAMA_HOST: model.host });
    const args = [join(ROOT, "dist/cli.js"), "resume", runFolder(), "--stage"];
    await execa(process.execPath, args, { cwd, env }).finally(close);
    await workbench.statusBarItem("GEPA: confirmed").click();
    await editor.workbench.result(/\+50 points.*Yes, it is better/);
  });

  it("the status bar and the panel let go of a run that is deleted", async () => {
    rmSync(runFolder(), { recursive: true });
    await editor.workbench.statusBarItem("GEPA: confirmed").waitFor({ state: "hidden" });
    await shows("This run was deleted.");
  });

  it("a staged result has no CSV, and says so", async () => {
    const { workbench } = editor;
    await workbench.runCommand("Explorer: Focus on GEPA Runs View");
    await workbench.run(/^parcels.*confirmed/).click({ button: "right" });
    await workbench.chooseMenuItem("Export");
    await workbench.choose("Export as what?", "CSV");
    await workbench.notification("holds no evaluations").waitFor();
  });

  it("it is stale while its rows are relabelled, and waits again once they are put back", async () => {
    const { workbench } = editor;
    write("rows.json", JSON.stringify(parcelRows(60).map((row) => ({ ...row, expected: "road" }))));
    await workbench.run(/^parcels.*stale: the rows of rows\.json have changed/).click();
    await shows("Stale: the rows of rows.json have changed.");
    write("rows.json", JSON.stringify(parcelRows(60)));
    await workbench.run(/^parcels.*confirmed/).waitFor();
    await shows("Nothing has been applied.");
  });

  it("it is accepted, though a line was added since", async () => {
    write("prompt.md", `${IMPROVED}Be brief.\n`);
    await editor.workbench.run(/^Awaiting review/).waitFor({ state: "hidden" });
    await shows("It has been accepted.");
  });
});
