import assert from "node:assert/strict";
import * as vscode from "vscode";
import { anchorAt } from "../../src/targets/anchor";
import { IMPROVED, LEARNED_RULE, REWORDED_OPENING, SEED } from "../support/parcels";
import type { ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";
import {
  closeEverything,
  createFile,
  onDisk,
  openPreviews,
  optimize,
  review,
  setTask,
  textOf,
  type,
  useScriptedModel,
} from "./support";

const { executeCommand } = vscode.commands;

describe("in the extension host", () => {
  let model: ScriptedModel;
  let files = 0;
  const taskOn = async (text: string) => {
    const name = `prompt (${++files}).md`;
    await setTask(name);
    return createFile(name, text);
  };

  before(async () => (model = await useScriptedModel()));
  after(() => model.close());
  afterEach(async () => {
    model.options.reply = undefined;
    await closeEverything();
  });

  it("every command of the manifest is registered", async () => {
    const extension = vscode.extensions.getExtension("gepa-prompt-optimizer.gepa-prompt-optimizer")!;
    await extension.activate();
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    const registered = (await vscode.commands.getCommands()).filter((name) =>
      /^gepa\.(?!runs\.|prompts\.)/.test(name),
    );
    assert.deepEqual(registered.sort(), declared.sort());
  });

  it("Accept All is one undo step", async () => {
    const file = await taskOn(SEED);
    await executeCommand("gepa.review.acceptAll", await review(await optimize(file)));
    assert.equal(await textOf(file), IMPROVED);
    assert.equal(await onDisk(file), SEED);
    assert.deepEqual(openPreviews(), []);
    await executeCommand("undo");
    await until(async () => assert.equal(await textOf(file), SEED));
  });

  it("accept one hunk, undo, reject all: the file is as it was", async () => {
    const file = await taskOn(SEED);
    const preview = await review(await optimize(file));
    await executeCommand("gepa.review.accept", preview, 1);
    assert.equal(await textOf(file), `${SEED}${LEARNED_RULE}\n`);
    await executeCommand("gepa.review.undo");
    await executeCommand("gepa.review.rejectAll", preview);
    assert.equal(await textOf(file), SEED);
    assert.deepEqual(openPreviews(), []);
  });

  it("Reject changes only the preview, and the keys act on the hunk at the cursor", async () => {
    const file = await taskOn(SEED);
    const preview = await review(await optimize(file));
    await executeCommand("gepa.review.reject");
    await until(async () => assert.equal(await textOf(preview), `${SEED}${LEARNED_RULE}\n`));
    assert.equal(await textOf(file), SEED);
    await executeCommand("gepa.review.accept");
    assert.equal(await textOf(file), `${SEED}${LEARNED_RULE}\n`);
  });

  it("a byte-order mark, CRLF and a missing final newline all stay", async () => {
    const asSaved = (text: string) => `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}`;
    const file = await taskOn(asSaved(SEED));
    await executeCommand("gepa.review.acceptAll", await review(await optimize(file)));
    await vscode.workspace.saveAll();
    assert.equal(await onDisk(file), asSaved(IMPROVED));
  });

  it("lines added during the run and during the review are kept, and only the run's file changes", async () => {
    const file = await taskOn(SEED);
    const runFolder = await optimize(file);
    await type(file, 0, "# Parcels\n");
    const other = await createFile("other.md", SEED);
    await vscode.window.showTextDocument(other);
    const preview = await review(runFolder);
    await type(file, 3, "Be brief.\n");
    const expected = `# Parcels\n${IMPROVED.replace("Answer", "Be brief.\nAnswer")}`;
    await until(async () => assert.equal(await textOf(preview), expected));
    await executeCommand("gepa.review.acceptAll", preview);
    assert.equal(await textOf(file), expected);
    assert.equal(await textOf(other), SEED);
  });

  it("Accept All leaves a conflict open, and Keep Both loses neither side", async () => {
    const file = await taskOn(SEED);
    const preview = await review(await optimize(file));
    await type(file, 0, " now", "Sort each parcel".length);
    await executeCommand("gepa.review.acceptAll", preview);
    assert.equal(await textOf(file), `${SEED.replace("parcel", "parcel now")}${LEARNED_RULE}\n`);
    await until(async () => assert.equal(await textOf(preview), IMPROVED));
    await executeCommand("gepa.review.accept", preview, 0);
    assert.equal(await textOf(file), `Sort each parcel now.\n${IMPROVED}`);
    assert.deepEqual(openPreviews(), []);
    await executeCommand("gepa.review.undo");
    await executeCommand("gepa.review.useProposal", preview, 0);
    assert.equal(await textOf(file), IMPROVED);
  });

  it("undo and redo go through typing, Reject and Accept in their order", async () => {
    const file = await taskOn(SEED);
    const preview = await review(await optimize(file));
    await type(file, 0, "# Parcels\n");
    await executeCommand("gepa.review.reject", preview, 0);
    await executeCommand("gepa.review.accept", preview, 1);
    const [typed, withRule] = [`# Parcels\n${SEED}`, `# Parcels\n${SEED}${LEARNED_RULE}\n`];
    for (const [command, inFile, inPreview] of [
      ["undo", typed, withRule],
      ["undo", typed, `# Parcels\n${IMPROVED}`],
      ["undo", SEED, IMPROVED],
      ["redo", typed, `# Parcels\n${IMPROVED}`],
      ["redo", typed, withRule],
    ]) {
      await executeCommand(`gepa.review.${command}`);
      await until(async () =>
        assert.deepEqual([await textOf(file), await textOf(preview)], [inFile, inPreview]),
      );
    }
    await executeCommand("gepa.review.redo");
    assert.deepEqual([await textOf(file), openPreviews()], [withRule, []]);
  });

  it("a line that is frozen during the review is skipped, and the next run starts", async () => {
    const file = await taskOn(SEED);
    const preview = await review(await optimize(file));
    await vscode.window.showTextDocument(file, { selection: new vscode.Range(0, 0, 0, 4), preview: false });
    await executeCommand("gepa.freeze", file);
    await executeCommand("gepa.review.acceptAll", preview);
    await executeCommand("gepa.review.accept", preview, 0);
    assert.equal(await textOf(file), `${SEED}${LEARNED_RULE}\n`);
    await optimize(file);
  });

  it("an accepted candidate can be exchanged for another, the seed included", async () => {
    const file = await taskOn(SEED);
    const runFolder = await optimize(file);
    await executeCommand("gepa.review.acceptAll", await review(runFolder));
    await executeCommand("gepa.review.acceptAll", await review(runFolder, "c0"));
    assert.equal(await textOf(file), SEED);
  });

  it("the cursor chooses the task while a webview is the active editor", async () => {
    const other = `${SEED}At night.\n`;
    const file = await createFile("two.json", JSON.stringify({ day: SEED, night: other }, null, 2));
    const task = (key: string) => ({
      target: `two.json#${key}`,
      dataset: "rows.csv",
      evaluator: "labels",
      mode: "multi-task",
    });
    await vscode.workspace
      .getConfiguration("gepa")
      .update("tasks", { day: task("day"), night: task("night") });
    await vscode.window.showTextDocument(file, { selection: new vscode.Range(2, 20, 2, 20) });
    vscode.window.createWebviewPanel("other", "Other", vscode.ViewColumn.Beside);
    await until(() => assert.equal(vscode.window.activeTextEditor, undefined));
    model.requests.length = 0;
    await optimize(file);
    assert.equal(model.requests[0].messages[0].content, other);
  });

  it("a selection is the seed, and its anchor follows the accepted edit", async () => {
    const around = (prompt: string) =>
      `# Notes\r\n\r\n${prompt.replaceAll("\n", "\r\n")}\r\n# Not the prompt\r\n`;
    const file = await createFile("notes.md", around(SEED));
    const start = "# Notes\n\n".length;
    await setTask({
      file: "notes.md",
      anchor: anchorAt(around(SEED).replaceAll("\r", ""), { start, end: start + SEED.length }),
    });
    await vscode.window.showTextDocument(file, { selection: new vscode.Range(2, 0, 5, 0) });
    model.requests.length = 0;
    await executeCommand("gepa.review.acceptAll", await review(await optimize(file)));
    assert.equal(model.requests[0].messages[0].content, SEED);
    assert.equal(await textOf(file), around(IMPROVED));

    await type(file, 0, "A new first line.\r\n");
    await until(() =>
      assert.match(JSON.stringify(vscode.workspace.getConfiguration("gepa").get("tasks")), /by air/),
    );
    await vscode.window.showTextDocument(file, { selection: new vscode.Range(4, 2, 4, 2) });
    await optimize(file);
    assert.equal(model.requests.at(-1)!.messages[0].content, IMPROVED);
  });

  it("Stop ends the calls in flight, and the candidate so far can still be reviewed", async () => {
    const file = await taskOn(SEED);
    const half = SEED.replace("Sort each parcel.", REWORDED_OPENING);
    let reflections = 0;
    model.options.reply = ({ messages: [{ content }] }) =>
      !content.includes("<current>") ? undefined : ++reflections === 1 ? half : { hang: true };
    const running = optimize(file);
    await until(() => assert.ok(model.hanging.size > 0, "No reflection is under way."));
    await executeCommand("gepa.stop");
    const preview = await review(await running);
    await until(() => assert.equal(model.hanging.size, 0));
    assert.equal(await textOf(preview), half);
  });
});
