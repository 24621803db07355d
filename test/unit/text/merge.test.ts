import assert from "node:assert/strict";
import fc from "fast-check";
import { mergeTexts } from "../../../src/text/merge";

const texts = fc
  .array(fc.constantFrom("a", "b", "c", "", "A long line of its own.", "Input: a", "Answer: b"), {
    maxLength: 8,
  })
  .map((lines) => lines.join("\n"));

describe("a three-way merge", () => {
  const cases: [string, string, string, string, string | undefined][] = [
    ["takes changes to different lines", "a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"],
    ["takes changes to neighbouring lines", "a\nb", "A\nb", "a\nB", "A\nB"],
    ["keeps both insertions at one place", "a\n", "a\nours\n", "a\ntheirs\n", "a\nours\ntheirs\n"],
    [
      "keeps a line that both added, where they added it in different places",
      '"a": {\n},\n"b": {\n}',
      '"a": {\n"type": "string",\n},\n"b": {\n}',
      '"a": {\n},\n"b": {\n"type": "string",\n}',
      '"a": {\n"type": "string",\n},\n"b": {\n"type": "string",\n}',
    ],
    [
      "keeps the answer of each example, where both added one with the same answer",
      "a",
      "a\n\nInput: one\nOutput: lost_parcel",
      "a\n\nInput: two\nOutput: lost_parcel",
      "a\n\nInput: one\nOutput: lost_parcel\n\nInput: two\nOutput: lost_parcel",
    ],
    ["removes what both removed", "a\nb\nc", "a\nc", "a", "a"],
    ["keeps a change to a line that the other side removed", "a\nb\nc", "a\nc", "a\nB\nc", "a\nB\nc"],
    [
      "joins the sentences of one line",
      "One. Two. Three.",
      "Uno. Two. Three.",
      "One. Two. Tres.",
      "Uno. Two. Tres.",
    ],
    ["keeps sentences that both put at the end", "One.", "One. Ours.", "One. Theirs.", "One. Ours. Theirs."],
    ["gives up on two changes to one sentence", "One. Two.", "One. Dos.", "One. Zwei.", undefined],
  ];
  for (const [name, base, ours, theirs, merged] of cases)
    it(name, () => assert.equal(mergeTexts(base, ours, theirs), merged));

  it("gives one side's text where the other changed nothing, or made the same change", () => {
    const holds = (base: string, text: string) =>
      assert.deepEqual(
        [mergeTexts(base, base, text), mergeTexts(base, text, base), mergeTexts(base, text, text)],
        [text, text, text],
      );
    fc.assert(fc.property(texts, texts, holds), { seed: 1 });
  });

  it("keeps the changes of both sides where they lie apart", () => {
    const part = (word: string) =>
      fc.array(fc.nat(5).map((number) => `${word} ${number}\n`)).map((lines) => lines.join(""));
    const property = fc.property(
      part("top"),
      part("end"),
      part("top"),
      part("end"),
      (top, end, ours, theirs) =>
        assert.equal(
          mergeTexts(`${top}middle\n${end}`, `${ours}middle\n${end}`, `${top}middle\n${theirs}`),
          `${ours}middle\n${theirs}`,
        ),
    );
    fc.assert(property, { seed: 1 });
  });
});
