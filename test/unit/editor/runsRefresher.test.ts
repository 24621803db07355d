import assert from "node:assert/strict";
import { mock } from "node:test";
import { afterEach, beforeEach, describe, it } from "mocha";
import { RunsRefresher } from "../../../src/editor/views/runsRefresher";

describe("the Runs view", () => {
  let onDisk: string[] | Error, isVisible: boolean, redraws: number, listings: number;
  let runs: RunsRefresher<string>;

  beforeEach(() => {
    mock.timers.enable({ apis: ["setInterval"] });
    [onDisk, isVisible, redraws, listings] = [["first"], true, 0, 0];
    runs = new RunsRefresher({ isVisible: () => isVisible, redraw: () => redraws++ }, async () => {
      listings++;
      if (onDisk instanceof Error) throw onDisk;
      return onDisk;
    });
  });
  afterEach(() => {
    runs.dispose();
    mock.timers.reset();
  });

  it("is redrawn only when it would look different", async () => {
    await runs.items();
    await runs.refresh();
    assert.equal(redraws, 0);
    onDisk = ["second", "first"];
    await Promise.all([runs.refresh(), runs.refresh()]);
    assert.equal(redraws, 1);
  });

  it("reads no run until it has asked for them", async () => {
    await runs.refresh();
    assert.deepEqual({ redraws, listings }, { redraws: 0, listings: 0 });
  });

  it("recovers from a listing that failed", async () => {
    onDisk = new Error("No permission.");
    await assert.rejects(runs.items(), /No permission/);
    onDisk = ["first"];
    await runs.refresh();
    assert.equal(redraws, 1);
  });

  it("finds a change that no watcher reported, while it is showing", async () => {
    const aWhile = async () => {
      mock.timers.tick(60_000);
      await new Promise(setImmediate);
    };
    await runs.items();
    [onDisk, isVisible] = [["staged", "first"], false];
    await aWhile();
    assert.equal(listings, 1);
    isVisible = true;
    await aWhile();
    assert.equal(redraws, 1);
  });
});
