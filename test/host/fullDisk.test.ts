import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import * as vscode from "vscode";
import { IMPROVED, SEED } from "../support/parcels";
import {
  closeEverything,
  createFile,
  onDisk,
  optimize,
  review,
  setTask,
  textOf,
  useScriptedModel,
} from "./support";

const { executeCommand } = vscode.commands;

/** The extension shares this process, and so this module. Resolves to how many writes were refused. */
async function withNoRoom(work: () => Thenable<unknown>): Promise<number> {
  const { writeFileSync } = fs;
  let refused = 0;
  fs.writeFileSync = () => {
    refused++;
    throw new Error("ENOSPC: no space left on device");
  };
  syncBuiltinESMExports();
  try {
    await work();
    return refused;
  } finally {
    fs.writeFileSync = writeFileSync;
    syncBuiltinESMExports();
  }
}

describe("on a full disk", () => {
  it("a reviewed file is left whole, keeps its change in the tab, and is saved once there is room", async () => {
    const model = await useScriptedModel();
    await setTask("full.md");
    const file = await createFile("full.md", SEED);
    const preview = await review(await optimize(file));
    await executeCommand("gepa.review.accept", preview, 0);
    const accepted = await textOf(file);
    assert.ok(accepted !== SEED && accepted !== IMPROVED);

    assert.equal(await withNoRoom(() => executeCommand("gepa.review.save")), 1);
    assert.deepEqual([await onDisk(file), await textOf(file)], [SEED, accepted]);
    await executeCommand("gepa.review.save");
    assert.equal(await onDisk(file), accepted);
    await closeEverything();
    await model.close();
  });
});
