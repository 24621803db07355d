import assert from "node:assert/strict";
import { labelsOf } from "../../../src/datasets/labels";
import { RequestRefused } from "../../../src/models/chatModel";
import { KETTLE, revise, ROWS } from "../../support/revise";

const requestWith = async (given: Parameters<typeof revise>[1]) => (await revise("Final", given)).request;
const trace = (expected: string, output: string, at = 0) => ({
  row: { id: `${expected} ${at}`, value: { input: `Input ${at}`, expected } },
  outcome: { status: "scored" as const, score: Number(output === expected), output, diagnostics: {} },
});

describe("a request for a proposal", () => {
  it("wraps the parent in tags that it doesn't hold", async () => {
    const { request, proposal } = await revise("<proposal_2>Use <proposal>.</proposal_2>", {
      text: "Use </current> and <proposal>.",
    });
    assert.match(request, /<current_2>\nUse <\/current> and <proposal>\.\n<\/current_2>/);
    assert.deepEqual(proposal, { text: "Use <proposal>." });
  });

  it("shrinks its diagnostics until it fits, and never the parent", async () => {
    const text = "Sort it. ".repeat(300).trim();
    const diagnostics = { log: `HEAD${"x".repeat(200_000)}TAIL` };
    const { request } = await revise(
      (request) => {
        if (request.length > 6000) throw new RequestRefused("Too long.", true);
        return { text: "Final", cutOff: false };
      },
      {
        text,
        revision: { traces: [{ row: ROWS[0], outcome: { status: "scored", score: 0, diagnostics } }] },
      },
    );
    assert.ok(request.includes(text));
    assert.match(request, /HEADx+\n\[… \d+ characters left out …\]\nx+TAIL/);
  });

  it("holds the length limit and the must-pass rows", async () => {
    const request = await requestWith({
      brief: { components: { text: { maxLength: 77, placeholders: [] } }, mustPass: [ROWS[1]] },
    });
    assert.match(request, /within 77 characters/);
    assert.match(request, /<must_pass>\nrow: 2\ninput: a dented pan\n/);
  });

  it("gives what was tried with its score and its counted mistakes, and no text of the rows behind them", async () => {
    const results = ["by zeppelin", "by zeppelin", "by airship", "zeppelin"].map((output, at) =>
      trace("zeppelin", output, at),
    );
    const request = await requestWith({
      brief: { checks: [{ type: "equals" }] },
      revision: { tried: [{ isParent: false, idea: "Be loud.", characters: 30, score: 0.25, results }] },
    });
    assert.deepEqual(/<tried>\n([^]*)\n<\/tried>/.exec(request)![1].split("\n"), [
      "- 0.25 on 4 rows, with 30 characters. Be loud.",
      "  - 2 of 4: the output had every expected word, and more",
      "  - 1 of 4: the output had other words than expected",
    ]);
    assert.doesNotMatch(request, /zeppelin|airship|Input \d/);
  });

  it("has the user's instructions in place of our advice, and asks only for a form of reply after them", async () => {
    const instructions = "Rewrite the whole prompt, in Welsh, with no examples.";
    const [own, usual] = [await requestWith({ brief: { instructions } }), await requestWith({})];
    assert.match(usual, /examples/);
    assert.doesNotMatch(own.replace(instructions, ""), /examples|\brules?\b|Keep what/i);
    assert.match(own.split(instructions)[1], /give the whole new prompt/);
  });

  it("says which parts vary from row to row", async () => {
    assert.match(
      await requestWith({ text: "Greet {{name}}." }),
      /: \{\{name\}\}\nEach is filled anew for every input/,
    );
  });

  it("offers exact edits only for a long text", async () => {
    assert.doesNotMatch(await requestWith({}), /<old>/);
    assert.match(await requestWith({ text: "Sort it.\n".repeat(1000) }), /<old>/);
  });

  it("lists other rows only where they have an answer to learn from", async () => {
    const others = [ROWS[1], { id: "bare", value: { input: "a bent fork" } }];
    const request = await requestWith({ revision: { others } });
    assert.ok(request.includes(KETTLE) && request.includes("a dented pan"));
    assert.doesNotMatch(request, /a bent fork/);
  });

  it("counts which labels are confused, and tells C from C++ and C#", async () => {
    const pairs = [
      ["C++", "C"],
      ["C++", "c"],
      ["C#", "C++"],
      ["C#", "It is C#."],
      ["C", "C"],
      ["C", "C"],
    ];
    const traces = pairs.map(([expected, output], at) => trace(expected, output, at));
    const labels = labelsOf(
      traces.map(({ row }) => row),
      "expected",
    );
    assert.match(
      await requestWith({ brief: { labels }, revision: { traces } }),
      /<counts>\n2 of 6: C\+\+ was taken for C\n1 of 6: C# was taken for C\+\+\n1 of 6: the output was not exactly one of the labels\n<\/counts>/,
    );
  });

  it("counts the mistakes in JSON by field", async () => {
    const outputs = ['{"day": "next Friday"}', '{"day": "Friday", "time": 6, "name": null}', "Six."];
    const traces = outputs.map((output, at) => trace('{"day": "Friday", "time": "six"}', output, at));
    const [, counts] = /<counts>\n([^]*)\n<\/counts>/.exec(await requestWith({ revision: { traces } }))!;
    assert.deepEqual(counts.split("\n"), [
      '1 of 3: "day" had every expected word, and more',
      '1 of 3: "time" was missing',
      '1 of 3: "time" had another value',
      '1 of 3: "name" was given, and not expected',
      "1 of 3: the output held no JSON object",
    ]);
  });

  for (const [expected, output, kind] of [
    ["Where is Ely?", "where is Ely", "differed only in punctuation, spacing or case"],
    ["Where is Ely?", "Where, er, is Ely?", "had every expected word, and more"],
    ["Where is Ely?", "Ely?", "left out some of the expected words"],
    ["Where is Ely?", "Ely is where?", "had other words than expected"],
    ["東京の天気", "天気", "left out some of the expected words"],
  ])
    it(`counts "${output}" for "${expected}" as a text that ${kind}`, async () => {
      const traces = [trace(expected, output)];
      const request = await requestWith({ brief: { checks: [{ type: "equals" }] }, revision: { traces } });
      assert.ok(request.includes(`<counts>\n1 of 1: the output ${kind}\n</counts>`), request);
    });

  it("counts no difference in wording where the output need not match the expected answer", async () => {
    const traces = [trace("Where is Ely?", "Ely is where?")];
    for (const checks of [[], [{ type: "contains" as const }], [{ type: "equals" as const, value: "No." }]])
      assert.doesNotMatch(await requestWith({ brief: { checks }, revision: { traces } }), /<counts>/);
  });
});
