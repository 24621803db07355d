import assert from "node:assert/strict";
import { doubtedNumbers } from "../../../src/reflection/replies/doubts";
import { revise, ROWS, textOf } from "../../support/revise";

const FENCE = "```";

describe("a whole text is read from", () => {
  const nested = `Answer like:\n${FENCE}sql\nSELECT 1\n${FENCE}\nNever add prose.`;
  const cases: [string, string, string][] = [
    ["a fence with another inside", `${FENCE}\n${nested}\n${FENCE}`, nested],
    ["a tag with a fence inside", `<proposal>\n${nested}\n</proposal>`, nested],
    ["a labelled fence", `${FENCE}markdown\nSort the parcels.\n${FENCE}`, "Sort the parcels."],
    ["a fence inside the tag", `<proposal>\n${FENCE}\nFinal\n${FENCE}\n</proposal>`, "Final"],
    [
      "the tag after a fenced draft",
      `Perhaps:\n${FENCE}\nDraft\n${FENCE}\n<proposal>Final</proposal>`,
      "Final",
    ],
    ["the last of two tags", "<proposal>Draft</proposal> No: <proposal>\nFinal\n</proposal>", "Final"],
    ["a tag that is never closed", "<proposal>\nFinal", "Final"],
    [
      "the tag after an echo of the form",
      "<proposal>Final</proposal> It is between <proposal> and </proposal>.",
      "Final",
    ],
    ["a fence after a diagnosis", `<diagnosis>It was vague.</diagnosis>\n${FENCE}\nFinal\n${FENCE}`, "Final"],
    [
      "the tag before talk of it",
      "<proposal>Final</proposal>\nThe text inside `<proposal>...</proposal>` is ready.",
      "Final",
    ],
    [
      "the tag after a diagnosis that is never closed",
      "<diagnosis>Vague.\n<proposal>Final</proposal>",
      "Final",
    ],
    ["the tag after a caption", "**New prompt:** <proposal>Final</proposal>", "Final"],
    [
      "no text that holds the tag itself",
      "<proposal>\nSort offers.\nEach is in <proposal> tags.\n</proposal>",
      "refused: The new text holds <proposal> itself, so it is unclear where it starts and ends.",
    ],
    [
      "no text that leaves a part out",
      "<proposal>\nSort all.\n[… rules 2 to 150 are unchanged …]\n</proposal>",
      "refused: The new text leaves a part out. Write it in full, in place of: [… rules 2 to 150 are unchanged …]",
    ],
    [
      "no apology",
      "I’m sorry, but I can’t help with that.",
      "refused: The reply had no new text between <proposal> and </proposal>.",
    ],
    ["the tag after any words", "新的提示词：<proposal>Final</proposal>", "Final"],
    ["the tag inside a diagnosis", "<diagnosis>Vague. <proposal>Final</proposal></diagnosis>", "Final"],
    [
      "the tag before a line that echoes the form",
      "<proposal>Final</proposal>\n<proposal> and </proposal>",
      "Final",
    ],
    [
      "the tag before a line that ends in it",
      "<proposal>Final</proposal>\nCopy from <proposal>\nand go.",
      "Final",
    ],
    [
      "the tag before an example of it",
      "<proposal>Final</proposal> See `<proposal>text</proposal>`.",
      "Final",
    ],
    ...[
      "<proposal> and </proposal>",
      "Diagnosis: It is vague.\n\nProposal: Add examples.",
      "My analysis <diagnosis>Vague.</diagnosis>\n\nNew text",
    ].map((reply): [string, string, string] => [
      `no talk such as ${JSON.stringify(reply)}`,
      reply,
      "refused: The reply had no new text between <proposal> and </proposal>.",
    ]),
    ["a bare reply", "Final", "Final"],
    [
      "no diagnosis alone",
      "<diagnosis>It was vague.</diagnosis> It should be better.",
      "refused: The reply had no new text between <proposal> and </proposal>.",
    ],
    ["nothing", " \n", "refused: The reply held no text."],
  ];
  for (const [name, reply, expected] of cases)
    it(name, async () => assert.equal(await textOf(reply), expected));

  for (const note of [
    "[... rest of the prompt ...]",
    "[Keep existing examples here]",
    "(The rest remains unchanged).",
  ])
    it(`no text with the note ${note}`, async () =>
      assert.match(
        await textOf(`<proposal>\nSort all.\n${note}\n</proposal>`),
        /^refused: .*leaves a part out/,
      ));

  it("no reply that was cut off", async () => {
    assert.match(await textOf(() => ({ text: "<proposal>Sort", cutOff: true })), /^refused: .*cut off/);
  });

  it("any reply, with the parent's white space around it", async () => {
    assert.equal(await textOf("Final", "\n  Sort it.\n"), "\n  Final\n");
  });
});

describe("no part is cut from", () => {
  const texts = {
    "a line that was rewritten as two": "Small parcels go west.\nLarge ones go east.",
    "a rule of several lines": "If it is late:\n- apologize\n- offer a refund",
    "a pretty-printed answer": 'Input: two, at six\nAnswer: {\n  "people": 2,\n  "time": "six"\n}',
    "a path with arrows": "Send them to Settings -> Privacy.",
    "indented code": "def tidy(text):\n    if text:\n        return text.strip()",
    "a text that starts and ends with code": `${FENCE}json\n{}\n${FENCE}\nOr else:\n${FENCE}json\n[]\n${FENCE}`,
    "a rule on what stays unchanged":
      "Mend the spelling.\n(If it is correct, return it unchanged.)\n[the rest of the sentence, unchanged]",
    "a text that asks for a diagnosis in tags":
      "Answer as <diagnosis>flu</diagnosis>, with any <doubt>1</doubt>.",
  };
  for (const [name, text] of Object.entries(texts))
    it(name, async () =>
      assert.equal(await textOf(`<proposal>\n${text}\n</proposal>`, "Parcels go west."), text),
    );

  it("the indentation of a first line", async () => {
    const text = "    if ready:\n        go()";
    assert.equal(await textOf(`<proposal>\n${text}\n</proposal>`, "    wait()\n    go()"), text);
  });
});

describe("exact edits", () => {
  const parent = "Sort it.\nBe long.\nEnd it.";
  const cases: [string, string, string][] = [
    ["replace words", "<old>long</old><new>$& brief</new>", "Sort it.\nBe $& brief.\nEnd it."],
    [
      "may be several, on lines of their own",
      "<old>\nSort it.\n</old>\n<new>\nSort all.\nNow.\n</new>\n<old> it.</old><new></new>",
      "Sort all.\nNow.\nBe long.\nEnd",
    ],
    [
      "are all refused for one misquotation",
      "<old>long</old><new>brief</new><old>Sort them</old><new>x</new>",
      "refused: No edit was made, since these words are not in the text exactly once: Sort them",
    ],
    [
      "are refused where they leave nothing",
      `<old>${parent}</old><new></new>`,
      "refused: The edits left no text.",
    ],
    [
      "are refused for words that stand twice",
      "<old>it.</old><new>x</new>",
      "refused: No edit was made, since these words are not in the text exactly once: it.",
    ],
    [
      "are all refused where one is half written",
      "<old>long</old><new>brief</new><old>End</old>",
      "refused: An <old> has no <new> after it, so no edit was made.",
    ],
  ];
  for (const [name, reply, expected] of cases)
    it(name, async () => assert.equal(await textOf(reply, parent), expected));

  const [edit, edited] = ["<old>long</old><new>brief</new>", "Sort it.\nBe brief.\nEnd it."];
  const replies = {
    "after talk of the other form": `I give edits, and no full \`<proposal>\` block:\n\n${edit}`,
    "after a diagnosis that names the other form": `<diagnosis>Edits, and no <proposal>\n</diagnosis>\n${edit}`,
    "after talk of their own form": `Here are the \`<old>\`/\`<new>\` edits:\n1. ${edit}`,
    "between the tags of a whole text": `<proposal>\n${edit}\n</proposal>`,
    "in a fence between those tags": `<proposal>\n${FENCE}xml\n<edit>${edit}</edit>\n${FENCE}\n</proposal>`,
    "beside empty tags": `${edit}\n<proposal></proposal>`,
    "beside a note in those tags": `${edit}\n<proposal>(Only the edits above; the rest is unchanged.)</proposal>`,
    "beside the text that they make": `${edit}\n<proposal>\n${edited}\n</proposal>`,
  };
  for (const [where, reply] of Object.entries(replies))
    it(`are made ${where}`, async () => assert.equal(await textOf(reply, parent), edited));

  for (const [fault, reply] of Object.entries({
    "one lacks its last tag": `<old>Sort</old><new>Rank\n${edit}`,
    "a text beside them leaves a part out": `${edit}\n<proposal>Be kind.\n[rest unchanged]</proposal>`,
    "the last is only begun": `${edit}\n<old>End`,
    "the tags of a whole text hold new text too": `<proposal>\nBe kind.\n${edit}\n</proposal>`,
  }))
    it(`are all refused where ${fault}`, async () => assert.match(await textOf(reply, parent), /^refused: /));

  it("are refused beside another whole text", async () =>
    assert.match(await textOf(`${edit}\n<proposal>See above.</proposal>`, parent), /^refused: .*both edits/));

  it("may bring the tags of a reply into the text", async () => {
    const words = "brief:\n<diagnosis>why</diagnosis>";
    assert.equal(await textOf(`<old>long</old><new>${words}</new>`, "Be long"), `Be ${words}`);
  });
});

describe("a reply", () => {
  it("gives its diagnosis as the reason, and the rows whose labels it doubts", async () => {
    const { proposal } = await revise(
      "<diagnosis>It was\nvague.</diagnosis><doubt>2, 2 and 9</doubt><proposal>Final</proposal>",
      { revision: { others: [ROWS[1]] } },
    );
    assert.deepEqual(proposal, {
      text: "Final",
      reason: "It was vague.",
      doubts: [{ rowId: ROWS[1].id, file: "rows.csv", line: 3 }],
    });
  });

  for (const [doubt, numbers] of [
    ["Row 2: it says 1 day", [2]],
    ["None of the 2", []],
    ["- Rows 1 and 2", [1, 2]],
    ["2 (not like 1)", [2]],
    ["2: wrong; row 1 is too", [2, 1]],
    ["1. Row 7\n2. **Row 9**", [7, 9]],
    ["Row 3: expected 5. Row 7 - 9 items", [3, 7]],
    ["3-5, 9–99", [3, 4, 5, 9, 10]],
    ["Row 3: wrong label. Row 5: wrong too.", [3, 5]],
  ] as const)
    it(`doubts the rows [${numbers.join()}] in ${JSON.stringify(doubt)}`, () =>
      assert.deepEqual(doubtedNumbers(doubt, 10), numbers));

  it("keeps its doubts where it has no new text", async () => {
    const { proposal } = await revise("<diagnosis>Only the label is wrong.</diagnosis><doubt>1</doubt>");
    assert.ok("refusal" in proposal);
    assert.deepEqual(proposal.doubts, [{ rowId: ROWS[0].id, file: "rows.csv", line: 2 }]);
  });

  it("keeps its diagnosis where it first speaks of the tags", async () => {
    const reply = "It will be in <proposal> tags.\n<diagnosis>Vague.</diagnosis>\n<proposal>Final</proposal>";
    assert.deepEqual((await revise(reply)).proposal, { text: "Final", reason: "Vague." });
  });
});
