import assert from "node:assert/strict";
import fc from "fast-check";
import { hunksBetween, withHunks } from "../../../src/text/lineDiff";

describe("lineDiff", () => {
  it("joins a removal and the addition beside it into one hunk", () => {
    const hunks = hunksBetween([..."abcde"], [..."Xbdef"]);
    assert.deepEqual(hunks, [
      { start: 0, end: 1, lines: ["X"] },
      { start: 2, end: 3, lines: [] },
      { start: 5, end: 5, lines: ["f"] },
    ]);
  });

  it("gives hunks that turn one text into the other, and never touch", () => {
    const lines = fc.array(fc.constantFrom("a", "b", "c", ""));
    const property = fc.property(lines, lines, (before, after) => {
      const hunks = hunksBetween(before, after);
      assert.deepEqual(withHunks(before, hunks), after);
      assert.ok(hunks.every((hunk, index) => index === 0 || hunks[index - 1].end < hunk.start));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("finds the moved sections of a 600 kB text, which an exact diff can't in good time", () => {
    const sections = Array.from({ length: 100 }, (_, section) =>
      Array.from({ length: 150 }, (_, line) =>
        line % 10 ? `Rule ${line} of section ${section}, in plain words.` : "",
      ),
    );
    const [before, after] = [sections.flat(), [...sections.slice(30), ...sections.slice(0, 30)].flat()];
    const hunks = hunksBetween(before, after);
    assert.deepEqual(withHunks(before, hunks), after);
    const size = hunks.reduce((sum, { start, end, lines }) => sum + lines.length + end - start, 0);
    assert.ok(size <= 2 * 30 * 150 + 2, String(size));
  });

  it("gives right hunks for long texts that share no line of their own", () => {
    const lines = fc.array(fc.constantFrom("a", "b", "c", "d", ""), { minLength: 1500, maxLength: 1600 });
    const property = fc.property(lines, lines, (before, after) =>
      assert.deepEqual(withHunks(before, hunksBetween(before, after)), after),
    );
    fc.assert(property, { seed: 1, numRuns: 3 });
  });
});
