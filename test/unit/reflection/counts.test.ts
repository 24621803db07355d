import assert from "node:assert/strict";
import { labelsOf } from "../../../src/datasets/labels";
import { revise, ROWS } from "../../support/revise";

const requestWith = async (given: Parameters<typeof revise>[1]) => (await revise("Final", given)).request;
const linesIn = (tag: string, request: string) =>
  new RegExp(`<${tag}>\\n([^]*)\\n</${tag}>`).exec(request)![1].split("\n");
const trace = (expected: string, output: string, at = 0) => ({
  row: { id: `${expected} ${at}`, value: { input: `Input ${at}`, expected } },
  outcome: { status: "scored" as const, score: Number(output === expected), output, diagnostics: {} },
});

const MATCHED = { checks: [{ type: "equals" as const }] };

describe("the counts of a parent's mistakes", () => {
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
    const request = await requestWith({ brief: MATCHED, revision: { traces } });
    assert.deepEqual(linesIn("counts", request), [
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
      const request = await requestWith({ brief: MATCHED, revision: { traces } });
      assert.ok(request.includes(`<counts>\n1 of 1: the output ${kind}\n</counts>`), request);
    });

  it("counts no difference in wording where the output need not match the expected answer", async () => {
    const traces = [trace("Where is Ely?", "Ely is where?"), trace('{"type": "object"}', '{"day": 1}')];
    for (const checks of [[], [{ type: "contains" as const }], [{ type: "equals" as const, value: "No." }]])
      assert.doesNotMatch(await requestWith({ brief: { checks }, revision: { traces } }), /<counts>/);
  });

  it("holds against the output only what its check does", async () => {
    const output =
      'First {"day": "?"}, then {"day": "FRIDAY", "who": ["b", "a"], "time": "ten", "why": "so"}';
    const traces = [trace('{"day": "Friday", "who": ["a", "b"], "time": "six"}', output)];
    for (const rules of [{ ignoreCase: true, ignoreOrder: true, ignoreExtra: true }, { fields: ["time"] }]) {
      const request = await requestWith({
        brief: { checks: [{ type: "jsonFields", ...rules }] },
        revision: { traces },
      });
      assert.deepEqual(linesIn("counts", request), ['1 of 1: "time" had other words than expected']);
    }
  });

  it("goes by the top of the scale, on which 1 may be the worst", async () => {
    const scored = (output: string, score: number) => {
      const { row, outcome } = trace("yes", output);
      return { row, outcome: { ...outcome, score } };
    };
    const labels = new Map(["yes", "no"].map((label) => [label, label]));
    const traces = [scored("no", 1), scored("Yes, it is.", 5)];
    const request = await requestWith({ brief: { labels, topScore: 5 }, revision: { traces } });
    assert.deepEqual(linesIn("counts", request), ["1 of 2: yes was taken for no"]);
  });
});

describe("what reflection hears of an earlier version", () => {
  const heard = async (attempt: object, given: Parameters<typeof revise>[1] = { brief: MATCHED }) => {
    const tried = [
      { isParent: false, idea: "Be loud.", characters: 30, score: 0.25, results: [], broken: [], ...attempt },
    ];
    return requestWith({ ...given, revision: { tried } });
  };

  it("is its score and its counted mistakes, and no text of the rows behind them", async () => {
    const outputs = ["by zeppelin", "by zeppelin", "by airship", "zeppelin"];
    const request = await heard({ results: outputs.map((output, at) => trace("zeppelin", output, at)) });
    assert.deepEqual(linesIn("tried", request), [
      "- 0.25 on 4 rows, with 30 characters. Be loud.",
      "  - 2 of 4: the output had every expected word, and more",
      "  - 1 of 4: the output had other words than expected",
    ]);
    assert.doesNotMatch(request, /zeppelin|airship|Input \d/);
  });

  it("names the labels that it confused, though their rows are not those that labels were read from", async () => {
    const labels = new Map([
      ["one row", "refund"],
      ["another", "repair"],
    ]);
    const request = await heard({ results: [trace("refund", "Repair")] }, { brief: { labels } });
    assert.equal(linesIn("tried", request)[1], "  - 1 of 1: refund was taken for repair");
  });

  it("names no key of an answer that the request doesn't hold anyway", async () => {
    const results = [trace('{"day": "Friday", "Alice Ng": "guest", "Bo Li": "guest"}', "{}")];
    const request = await heard({ results }, { brief: MATCHED, text: "Give the day and each name." });
    assert.deepEqual(linesIn("tried", request).slice(1), [
      '  - 1 of 1: "day" was missing',
      "  - 1 of 1: another field was missing",
    ]);
  });

  it("says which must-pass row it broke, and how", async () => {
    const broken = [{ ...trace("refund", "repair"), row: ROWS[1] }];
    const request = await heard({ broken }, { brief: { mustPass: [ROWS[1]] } });
    assert.equal(
      linesIn("tried", request)[1],
      "  - It was thrown away, and did worse on row 2, where it gave: repair",
    );
  });
});
