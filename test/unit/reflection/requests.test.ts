import assert from "node:assert/strict";
import { labelsOf } from "../../../src/datasets/labels";
import type { CallContext } from "../../../src/ledger/calls";
import { RequestRefused } from "../../../src/models/chatModel";
import { ModelProposer } from "../../../src/reflection/proposer";
import { KETTLE, LABEL, revise, ROWS, textOf } from "../../support/revise";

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

  it("still asks only for rewording after a refusal, says why, and drops an input that the reply repeats", async () => {
    const reply = `1. ${KETTLE}. - A pot came broken - again`;
    const { request, proposal } = await revise(reply, { ...classifier, lastRefusal: "It was too long." });
    assert.match(request, /^Your last proposal could not be used\. It was too long\.\n\nReword each/);
    assert.equal(
      (proposal as { text: string }).text,
      `Sort it.\n\nInput: A pot came broken - again\nAnswer: ${LABEL}`,
    );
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
