import assert from "node:assert/strict";
import { anchorAt } from "../../../src/targets/anchor";
import { targetOf, textOf } from "../../../src/targets/target";

describe("targets", () => {
  const text = "# Notes\nSort each parcel.\n# End\n";
  const selection = targetOf({ file: "notes.md", anchor: anchorAt(text, { start: 8, end: 25 }) });

  it("reads a bare name as the whole file", () => {
    assert.equal(textOf(targetOf("notes.md"), text), text);
    assert.equal(textOf(targetOf("notes.md"), ""), "");
  });

  it("reads a selection", () => assert.equal(textOf(selection, text), "Sort each parcel."));

  for (const [edited, cause] of [
    ["Nothing of it is left.", "is no longer there"],
    [text + text, "now matches more than one place"],
  ]) {
    it(`refuses a selection that ${cause}`, () => {
      assert.throws(() => textOf(selection, edited), {
        kind: "input",
        message: new RegExp(`^notes.md: the selected prompt ${cause}`),
      });
    });
  }
});
