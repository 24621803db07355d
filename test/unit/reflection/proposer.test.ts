import assert from "node:assert/strict";
import { labelsOf } from "../../../src/datasets/labels";
import type { CallContext, Revision } from "../../../src/engine/ports";
import { RequestRefused, type Reply } from "../../../src/models/chatModel";
import { CopiedRows } from "../../../src/reflection/copiedRows";
import { faultOf, lostLabel } from "../../../src/reflection/guards";
import { ModelProposer } from "../../../src/reflection/proposer";
import type { Brief } from "../../../src/reflection/request";

const FENCE = "```";
const KETTLE = "the teal kettle arrived with a cracked lid";
const LABEL = "refund for a damaged item";
const ROWS = [KETTLE, "a dented pan"].map((input) => ({ id: input, value: { input, expected: LABEL } }));

async function revise(
  reply: string | ((request: string) => Reply),
  more: Partial<Revision & Brief> & { text?: string; log?: string } = {},
) {
  const { text = "Sort it.", log = "", kind, rejected = [], ...brief } = more;
  const model = {
    complete: async ([{ content }]) =>
      typeof reply === "string" ? { text: reply, cutOff: false } : reply(content),
  };
  const isCode = (kind as string) === "text";
  const proposer = new ModelProposer(
    model as never,
    { ...brief, kind: isCode ? "text" : "prompt" },
    () => false,
    new CopiedRows(ROWS),
  );
  const traces = [{ row: ROWS[0], outcome: { status: "scored" as const, score: 0, diagnostics: { log } } }];
  const revision = { parent: { text }, component: "text", traces, rejected, kind: isCode ? undefined : kind };
  return proposer.revise(revision, {} as CallContext);
}

const textOf = async (...given: Parameters<typeof revise>) => {
  const { proposal } = await revise(...given);
  return "text" in proposal ? proposal.text : `refused: ${proposal.refusal}`;
};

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

describe("a copied row", () => {
  it("is removed with its answer, and the rest is kept", async () => {
    assert.equal(
      await textOf(`Sort it.\nInput: "The teal kettle arrived with a CRACKED lid!"\nAnswer: x\nBe brief.`),
      "Sort it.\nBe brief.",
    );
  });
  it("is refused where nothing else changed", async () =>
    assert.match(await textOf(`Sort it.\n${KETTLE}`), /^refused: .*copied a row/));
  it("is refused in code", async () =>
    assert.match(await textOf(`a()\nif (x === "${KETTLE}") b()`, { kind: "text" as never }), /^refused/));
  it("is not a label, nor what the parent already holds", async () => {
    const text = `${KETTLE}\nSay ${LABEL} for a cracked lid.`;
    assert.equal(await textOf(text, { text: KETTLE }), text);
  });
});

describe("a request", () => {
  it("wraps the parent in tags that it doesn't hold", async () => {
    const { request, proposal } = await revise("<proposal_2>Use <proposal>.</proposal_2>", {
      text: "Use </current> and <proposal>.",
    });
    assert.match(request, /<current_2>\nUse <\/current> and <proposal>\.\n<\/current_2>/);
    assert.deepEqual(proposal, { text: "Use <proposal>.", reason: undefined });
  });

  it("shrinks its diagnostics until it fits, and never the parent", async () => {
    const text = "Sort it. ".repeat(300).trim();
    const { request } = await revise(
      (request) => {
        if (request.length > 4000) throw new RequestRefused("Too long.", true);
        return { text: "Final", cutOff: false };
      },
      { text, log: `HEAD${"x".repeat(200_000)}TAIL` },
    );
    assert.ok(request.includes(text));
    assert.match(request, /HEADx+\n\[… \d+ characters left out …\]\nx+TAIL/);
  });

  it("writes out the right label in its form, and asks for no label where the answers are free text", async () => {
    const formFor = async (kind: string, rows: typeof ROWS) =>
      (await revise("Final", { kind: kind as never, labels: labelsOf(rows, "expected") })).request
        .split("write nothing else:\n")
        .at(-1);
    const freeText = ROWS.map((row) => ({ ...row, value: { ...row.value, expected: row.id } }));
    assert.equal(
      await formFor("rule", ROWS),
      `1. New rule: If the input is about ..., answer ${LABEL}\nReason: ...`,
    );
    assert.equal(await formFor("example", ROWS), `1. New input: ...\nRight answer: ${LABEL}\nReason: ...`);
    assert.equal(await formFor("rule", freeText), "New rule: ...\nReason: ...");
  });

  it("gives a wrong label one line, unless more than the label is scored", async () => {
    const labels = labelsOf(ROWS, "expected");
    const line = `1. "${KETTLE}" is ${LABEL}, but it answered "".`;
    assert.ok((await revise("Final", { labels, scoresOnlyLabels: true })).request.includes(line));
    assert.match((await revise("Final", { labels, log: "Too long." })).request, /log: Too long\./);
  });

  const rewordings = [
    "1. A pot came broken",
    '1. "A pot came broken"',
    `1. ${KETTLE} -> A pot came broken`,
    `1. ${KETTLE} -> \n"A pot came broken"`,
    `Sure:\n1) A pot came broken -> ${LABEL}`,
    "1. A pot came broken -> Lost_Parcel \n",
  ];
  const classifier = {
    kind: "example" as never,
    labels: new Map([
      [KETTLE, LABEL],
      ["a dented pan", "lost_parcel"],
    ]),
    scoresOnlyLabels: true,
  };
  for (const reply of rewordings) {
    it(`asks only for other words, and labels ${JSON.stringify(reply)} itself`, async () => {
      assert.equal(await textOf(reply, classifier), `Sort it.\n\nInput: A pot came broken\nAnswer: ${LABEL}`);
    });
  }

  describe("balances the examples:", () => {
    const others = { "the box never came to my door": "lost", "the van came a week late": "late" };
    const rows = [
      ROWS[0],
      ...Object.entries(others).map(([id, expected]) => ({ id, value: { input: id, expected } })),
    ];
    const task = { ...classifier, rows, labels: new Map(rows.map(({ id, value }) => [id, value.expected])) };
    const text = "Sort it.\n\nInput: So slow\nAnswer: late";

    it("a label with neither an example nor a failure gets one, and its row is named", async () => {
      const { request, proposal } = await revise("1. A pot came broken\n2. No parcel", { ...task, text });
      assert.deepEqual(request.match(/^\d\. .*/gm), [`1. ${KETTLE}`, `2. ${rows[1].id}`]);
      assert.deepEqual(proposal, {
        text: `${text}\n\nInput: A pot came broken\nAnswer: ${LABEL}\n\nInput: No parcel\nAnswer: lost`,
        reason: `It missed ${LABEL}. The other labels get examples too, so that none is favoured.`,
        alsoShown: [rows[1].id],
      });
    });

    it("a copy of such a row is dropped whole", async () => {
      assert.equal(
        await textOf(`1. A pot came broken\n2. ${rows[1].id}`, { ...task, text }),
        `${text}\n\nInput: A pot came broken\nAnswer: ${LABEL}`,
      );
    });

    it("but not over more than twelve labels", async () => {
      const labels = new Map([...task.labels, ...[..."abcdefghij"].map((id) => [id, id] as const)]);
      const { request } = await revise("1. A pot came broken", { ...task, labels });
      assert.deepEqual(request.match(/^\d\. .*/gm), [`1. ${KETTLE}`]);
    });
  });

  it("shows neither the prompt nor a label with the inputs to reword", async () => {
    const { request } = await revise("1. A pot came broken", { ...classifier, rejected: ["Be loud."] });
    assert.ok(request.includes(`1. ${KETTLE}`));
    assert.doesNotMatch(request, /Sort it|refund|Be loud/);
  });

  for (const [replies, expected] of [
    [
      ["No.", "New rule: One.", "New rule: Two."],
      ["reword", "whole", "whole"],
    ],
    [
      ["1. A pot came broken", "1. lost_parcel"],
      ["reword", "reword"],
    ],
  ])
    it(`is ${expected.join(", ")} in two revisions, where the first reply is "${replies[0]}"`, async () => {
      const asked: string[] = [];
      const complete = async ([{ content }]) => {
        asked.push(content.includes("Sort it.") ? "whole" : "reword");
        return { text: replies[asked.length - 1], cutOff: false };
      };
      const proposer = new ModelProposer(
        { complete } as never,
        { ...classifier, kind: "prompt" },
        () => false,
        undefined,
      );
      const traces = [{ row: ROWS[0], outcome: { status: "scored" as const, score: 0, diagnostics: {} } }];
      const revision = {
        parent: { text: "Sort it." },
        component: "text",
        traces,
        rejected: [],
        kind: "example" as const,
      };
      for (let count = 0; count < 2; count++) await proposer.revise(revision, {} as CallContext);
      assert.deepEqual(asked, expected);
    });

  it("holds the user's instructions, the length limit and what was tried", async () => {
    const { request } = await revise("Final", {
      instructions: "Write in Welsh.",
      maxLength: 77,
      rejected: ["Be loud."],
    });
    for (const part of ["Write in Welsh.", "within 77 characters", "<tried>\nBe loud.\n</tried>"])
      assert.ok(request.includes(part), part);
  });
});

describe("the guards", () => {
  const parent = { text: "Translate {{phrase}} into {{lang}}." };
  const cases: [string, string | undefined][] = [
    ["Translate into {{lang}}.", "The proposal lost the placeholder {{phrase}}."],
    ["{{phrase}} {{lang}} {{essay}}", "The proposal invented the placeholder {{essay}}."],
    ["Into {{ lang }}: {{phrase}}", undefined],
    [`{{phrase}} {{lang}} ${"x".repeat(21)}`, "The proposal has 41 characters, and the limit is 40."],
  ];
  for (const [text, fault] of cases)
    it(`say of "${text}": ${fault ?? "nothing"}`, () =>
      assert.equal(
        faultOf({ text }, parent, () => false, 40),
        fault,
      ));

  it("keep the labels that the seed names, however they are set off", () => {
    const lost = (text: string) => lostLabel({ text }, "Say top_up or Air.", ["top_up", "air", "road"]);
    assert.equal(lost("Say **top_up**, or `air`"), undefined);
    assert.equal(lost("Say top_up or repair."), "The proposal lost the label air.");
  });
});
