import assert from "node:assert/strict";
import { bytesWith } from "../../../src/cli/savedBytes";

describe("a file that is saved with a new text", () => {
  const encoders: Record<string, (text: string) => Buffer> = {
    "UTF-8": (text) => Buffer.from(text),
    "UTF-8 with a mark": (text) => Buffer.from(`\uFEFF${text}`),
    "UTF-16, little end first": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    "UTF-16, big end first": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  };
  for (const [name, encode] of Object.entries(encoders)) {
    it(`stays ${name}, and each line keeps its ending`, () =>
      assert.deepEqual(
        bytesWith("a.md", encode("café\r\nold\r\n📦\n\uFFFD\rend"), "café\nnew\nmore\n📦\n\uFFFD\nend"),
        encode("café\r\nnew\r\nmore\r\n📦\n\uFFFD\rend"),
      ));
  }

  const damaged = {
    "a legacy encoding": Buffer.from("café\n", "latin1"),
    "UTF-16 that is cut short": Buffer.from("\uFEFFab", "utf16le").subarray(0, -1),
    "UTF-16 with half an emoji": Buffer.from("\uFEFFa\uD83D\n", "utf16le"),
  };
  for (const [name, bytes] of Object.entries(damaged)) {
    it(`is refused in ${name}`, () =>
      assert.throws(
        () => bytesWith("a.md", bytes, "new\n"),
        /a\.md: it is not UTF-8, so writing it would damage it/,
      ));
  }
});
