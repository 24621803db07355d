import assert from "node:assert/strict";
import { clip } from "../../../src/text/clip";

describe("clip", () => {
  const cases: [string, number, string][] = [
    ["", 0, ""],
    ["abcdef", 6, "abcdef"],
    ["abcdefg", 4, "ab\n[… 3 characters left out …]\nfg"],
    ["abcdefg", 5, "ab\n[… 3 characters left out …]\nfg"],
    ["abc", 0, "\n[… 3 characters left out …]\n"],
  ];
  for (const [text, length, clipped] of cases) {
    it(`keeps ${length} characters of "${text}"`, () => assert.equal(clip(text, length), clipped));
  }

  it("never leaves half an emoji", () => {
    for (let length = 0; length < 8; length++) assert.ok(clip("🙂".repeat(9), length).isWellFormed());
  });
});
