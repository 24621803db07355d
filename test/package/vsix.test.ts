import assert from "node:assert/strict";
import { stat } from "node:fs/promises";
import { describe, it } from "mocha";
import { VSIX } from "../../scripts/tools/paths";

describe("the .vsix", () => {
  it("is under 5 MB", async () => {
    const { size } = await stat(VSIX);
    assert.ok(size < 5_000_000, `It is ${size} bytes.`);
  });
});
