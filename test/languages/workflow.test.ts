import assert from "node:assert/strict";
import { execa } from "execa";
import { ROOT } from "../../scripts/tools/paths";
import { findProgram } from "../support/programs";

describe("the workflows of the docs", () => {
  it("pass actionlint", async () => {
    const { stdout, exitCode } = await execa(
      await findProgram("actionlint"),
      ["docs/nightly.yml", "docs/compare.yml"],
      {
        cwd: ROOT,
        reject: false,
      },
    );
    assert.deepEqual([stdout, exitCode], ["", 0]);
  });
});
