import assert from "node:assert/strict";
import { RunLibrary } from "../../src/editor/run/runLibrary";
import type { Runner } from "../../src/editor/run/runner";
import { lockRun } from "../../src/runs/lock";
import { temporaryFolder } from "../support/editor/folders";
import { saveRun } from "../support/savedRuns";
import { until } from "../support/until";

describe("a run that goes on elsewhere", () => {
  it("is no longer listed as running, though it was asked about just as it let go", async () => {
    const folder = saveRun(temporaryFolder(), "elsewhere", []);
    const library = new RunLibrary({} as Runner);
    const phase = async () => (await library.summaryOf(folder)).phase;
    const unlock = lockRun(folder);
    assert.equal(await phase(), "running");

    unlock();
    await phase();
    await until(async () => assert.equal(await phase(), "interrupted"));
    library.dispose();
  });
});
