import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { launchEditor, type Editor } from "../support/editor/launch";
import { IMPROVED, ROWS_CSV, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const asPython = (prompt: string) => `P = """${prompt}"""\n`;

describe("with auto-save on,", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const onDisk = () => readFileSync(join(editor.workspace, "app.py"), "utf8");

  before(async () => {
    model = await startScriptedModel();
    const task = { target: "app.py#P", dataset: "rows.csv", evaluator: "labels", mode: "multi-task" };
    const settings = {
      "gepa.taskModel": "ollama/task",
      "gepa.reflectionModel": "ollama/reflect",
      "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
      "gepa.tasks": { parcels: task },
    };
    editor = await launchEditor({
      workspace: { "app.py": asPython(SEED), "rows.csv": ROWS_CSV, ".vscode/settings.json": settings },
      env: { OLLAMA_HOST: model.host },
      userSettings: { "files.autoSave": "afterDelay", "files.autoSaveDelay": 0 },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("a reload during a review leaves the file as it was, and the candidate in the run", async () => {
    const { workbench } = editor;
    const review = async () => {
      await workbench.panel().getByRole("button", { name: "Review changes" }).click();
      await workbench.codeLens("Accept All").waitFor();
    };
    await workbench.openFile("app.py");
    await workbench.codeLens("Optimize").click();
    await workbench.codeLens("Last run").waitFor();
    await review();
    await workbench.reload();
    assert.equal(onDisk(), asPython(SEED));

    await workbench.openFile("app.py");
    await workbench.codeLens("Last run").click();
    await review();
    await workbench.codeLens("Accept All").click();
    await until(() => assert.equal(onDisk(), asPython(IMPROVED)));
  });
});
