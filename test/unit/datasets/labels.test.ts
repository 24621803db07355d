import assert from "node:assert/strict";
import { labelGivenBy, lopsidedLabelOf } from "../../../src/datasets/labels";

describe("labels", () => {
  it("are read in an output that is one, or names only one", () => {
    const labels = ["spam", "not spam", "c++", '{"team":"it"}'];
    const outputs = [
      " SPAM\n",
      "It is not spam.",
      "spam, or not spam",
      "spammy",
      "Ask C++ people",
      '{ "team": "IT" }',
    ];
    assert.deepEqual(
      outputs.map((output) => labelGivenBy(output, labels)),
      ["spam", "not spam", undefined, undefined, "c++", '{"team":"it"}'],
    );
  });

  it("are lopsided where the commonest is far more than its share", () => {
    const among = (answers: string) =>
      lopsidedLabelOf(
        answers.split("").map((expected, at) => ({ id: String(at), value: { expected } })),
        "expected",
      );
    assert.deepEqual(among("aAaaaaaabb"), { label: "a", share: 0.8 });
    assert.deepEqual(
      ["aaaaaabbbb", "aaaaaaaaaa", "abcdefghij", "aaaaaaab  "].map(among),
      Array(4).fill(undefined),
    );
  });
});
