import assert from "node:assert/strict";
import * as vscode from "vscode";
import type { Keys } from "../../src/editor/workspace/keys";
import { SettingsDraft } from "../../src/editor/workspace/settingsDraft";
import { until } from "../support/until";

describe("settings that have just been saved", () => {
  const folder = vscode.workspace.workspaceFolders![0];
  const draft = () => new SettingsDraft(folder, {} as Keys);
  const task = { target: "fresh.md", evaluator: "labels" };
  const saved = () => (draft().raw["gepa.tasks"] as Record<string, unknown>).fresh;
  const save = async (value: unknown) => {
    const changed = draft();
    changed.set(["gepa.tasks", "fresh"], value);
    await changed.save();
  };

  it("count at once, before VS Code has read them, and so does a removal", async () => {
    await save(task);
    assert.deepEqual(saved(), task);
    await until(() =>
      assert.deepEqual(vscode.workspace.getConfiguration("gepa").get("tasks.fresh.target"), task.target),
    );
    await save(undefined);
    assert.equal(saved(), undefined);
  });

  it("give way to a later change by the user", async () => {
    await save(task);
    await vscode.workspace
      .getConfiguration("gepa")
      .update("tasks", { fresh: { ...task, target: "mine.md" } });
    assert.deepEqual(saved(), { ...task, target: "mine.md" });
  });
});
