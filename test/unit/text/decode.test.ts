import assert from "node:assert/strict";
import { decodeText } from "../../../src/text/decode";

describe("decodeText", () => {
  const saved = "café 🙂\r\ntwo\rthree\n\nlast";
  const encodings = {
    "UTF-8": Buffer.from(saved),
    "UTF-8 with a byte-order mark": Buffer.from(`\uFEFF${saved}`),
    "UTF-16, little end first": Buffer.from(`\uFEFF${saved}`, "utf16le"),
    "UTF-16, big end first": Buffer.from(`\uFEFF${saved}`, "utf16le").swap16(),
  };
  for (const [name, bytes] of Object.entries(encodings)) {
    it(`reads ${name}, with line feeds`, () =>
      assert.equal(decodeText(bytes), "café 🙂\ntwo\nthree\n\nlast"));
  }

  it("reads an empty file", () => assert.equal(decodeText(new Uint8Array()), ""));
});
