import assert from "node:assert/strict";
import { KETTLE, revise, textOf } from "../../support/revise";

const FENCE = "```";

describe("a whole text is read from", () => {
  const nested = `Answer like:\n${FENCE}sql\nSELECT 1\n${FENCE}\nNever add prose.`;
  const cases: [string, string, string][] = [
    ["a fence with another inside", `${FENCE}\n${nested}\n${FENCE}`, nested],
    ["a bare reply with a fence inside", nested, nested],
    ["a labelled fence", `${FENCE}markdown\nSort the parcels.\n${FENCE}`, "Sort the parcels."],
    [
      "a fence whose first line is one word",
      `${FENCE}\nClassify\neach parcel.\n${FENCE}`,
      "Classify\neach parcel.",
    ],
    [
      "the tag after a fenced draft",
      `Perhaps:\n${FENCE}\nDraft\n${FENCE}\n<proposal>Final</proposal>`,
      "Final",
    ],
    ["the last of two tags", "<proposal>Draft</proposal> No: <proposal>\nFinal\n</proposal>", "Final"],
    ["a tag that is never closed", "<proposal>\nFinal", "Final"],
    ["the parent's tag inside the asked one", "<proposal><current>\nFinal\n</current></proposal>", "Final"],
    ["a misspelt tag", "<promp>Final</promp>", "Final"],
    ["a label", "Proposal: Final", "Final"],
    ["an introduction", "Here is the improved prompt:\n\nFinal", "Final"],
    ["a fence after a reason", `Reason: It was vague.\n${FENCE}\nFinal\n${FENCE}`, "Final"],
    [
      "a tag that holds a reason line of its own",
      "<proposal>Answer as:\nReason: why</proposal>",
      "Answer as:\nReason: why",
    ],
    ["what follows made-up results", "<result>\ninput: x\nscore: 1\n</result>\n\nFinal", "Final"],
    [
      "no made-up results alone",
      "<result>\ninput: x\nscore: 0\n</result>",
      "refused: The reply held no text.",
    ],
    [
      "a result tag of its own",
      "Answer as:\n<result>\nair\n</result>",
      "Answer as:\n<result>\nair\n</result>",
    ],
    ["nothing", " \n", "refused: The reply held no text."],
  ];
  for (const [name, reply, expected] of cases)
    it(name, async () => assert.equal(await textOf(reply), expected));

  it("no reply that was cut off", async () => {
    assert.match(await textOf(() => ({ text: "<proposal>Sort", cutOff: true })), /^refused: .*cut off/);
  });

  it("any reply, with the parent's white space around it", async () => {
    assert.equal(await textOf("Final", { text: "\n  Sort it.\n" }), "\n  Final\n");
  });
});

describe("edits are read from", () => {
  const cases: [string, string, string, string][] = [
    ["a rule", "Sort it.\n", "Reason: Vague.\nNew rule: Urgent means air.", "Sort it.\nUrgent means air.\n"],
    [
      "numbered rules in bold",
      "Sort it.",
      "1. Reason: a\n **New Rule:** One.\n2. Reason: b New rule: Two.",
      "Sort it.\nOne.\nTwo.",
    ],
    [
      "an example",
      "Sort it.",
      "Reason: Vague.\nNew input: A hot pie\nRight answer: air",
      "Sort it.\n\nInput: A hot pie\nAnswer: air",
    ],
    [
      "a rule, above the examples",
      "Sort it.\n\nInput: A pie\nAnswer: air",
      "New rule: One.\nNew input: A {big} rock\nRight answer: sea",
      "Sort it.\nOne.\n\nInput: A pie\nAnswer: air\n\nInput: A {big} rock\nAnswer: sea",
    ],
    [
      "a rule, above the heading of the examples",
      "Sort it.\nExamples:\n\nInput: A pie\nAnswer: air",
      "New rule: One.",
      "Sort it.\nOne.\nExamples:\n\nInput: A pie\nAnswer: air",
    ],
    [
      "an example, above the input and its cue",
      "Sort it.\n\nInput: {{input}}\nAnswer:",
      "New input: A pie\nRight answer: air",
      "Sort it.\n\nInput: A pie\nAnswer: air\n\nInput: {{input}}\nAnswer:",
    ],
    ["a replacement", "Sort it.\nBe long.", "<old>long</old><new>$& brief</new>", "Sort it.\nBe $& brief."],
    ["a removal", "Sort it.\nBe long.\nEnd.", "<old>Be long.</old><new></new>", "Sort it.\nEnd."],
    [
      "a rule, above the input",
      "Sort it.\n\nParcel: {{input}}\nWay:",
      "New rule: One.",
      "Sort it.\nOne.\n\nParcel: {{input}}\nWay:",
    ],
    ["a whole text all the same", "Sort it.", `${FENCE}\nFinal\n${FENCE}`, "Final"],
    [
      "a misquotation",
      "Sort it.",
      "<old>Sort them</old><new>x</new>",
      "refused: The words to be replaced are not in the text exactly once: Sort them",
    ],
    [
      "a form that is only partly filled in",
      "Sort it.",
      "New rule: If the input is about ..., answer air\nNew input: ...\nRight answer: air\nNew rule: If it asks for ..., then answer air\nNew rule: One.\nReason: ...",
      "Sort it.\nOne.",
    ],
    [
      "a reason alone",
      "Sort it.",
      "Reason: Vague.",
      "refused: The reply gave a reason, and no change in the form that was asked for.",
    ],
    [
      "mere talk",
      "Sort it.",
      "Reason: Vague.\nIt should be better.",
      "refused: The reply gave a reason, and no change in the form that was asked for.",
    ],
  ];
  for (const [name, text, reply, expected] of cases)
    it(name, async () => assert.equal(await textOf(reply, { text, kind: "rule" as never }), expected));

  it("a reply that has another word for the right answer", async () =>
    assert.equal(
      await textOf("New input: A late result: none\nResult: air\nReason: Speed.", {
        kind: "example" as never,
      }),
      "Sort it.\n\nInput: A late result: none\nAnswer: air",
    ));

  it("a reply, less the rules that teach a label which no row shown has", async () => {
    const labels = new Map([
      [KETTLE, "air"],
      ["a dented pan", "road"],
    ]);
    const reply =
      "New rule: Kettles go by road.\nNew rule: Lids go by air, not road.\nNew rule: Be brief.\nReason: ...";
    const { proposal } = await revise(reply, { kind: "rule" as never, labels });
    assert.deepEqual(proposal, { text: "Sort it.\nLids go by air, not road.\nBe brief.", reason: undefined });
  });

  it("a reply, with its reason, less any echo of the asked form", async () => {
    for (const start of ["Reason:", "Reason: what went wrong, in one sentence."]) {
      const { proposal } = await revise(`${start} It was vague. New rule: One.`, { kind: "rule" as never });
      assert.deepEqual(proposal, { text: "Sort it.\nOne.", reason: "It was vague." });
    }
  });
});
