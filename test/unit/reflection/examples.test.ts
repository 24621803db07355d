import assert from "node:assert/strict";
import { DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import type { Brief } from "../../../src/reflection/brief";
import { privacyWarning, withExamples } from "../../../src/reflection/examples";
import { RowText } from "../../../src/reflection/guards/rowText";

const PIE = { input: "A pie", expected: "air" };
const BLOCK = "Examples:\n\nInput: A pie\nOutput: air";

function added(text: string, values: Record<string, string>[] = [PIE], more: Partial<Brief> = {}, most = 24) {
  const brief: Brief = {
    kind: "prompt",
    columns: DEFAULT_COLUMNS,
    sentColumns: ["input"],
    hasAnswers: true,
    components: { text: { placeholders: [], takesExamples: true } },
    ...more,
  };
  const rows = values.map(({ bestOutput, ...value }, at) => ({ row: { id: String(at), value }, bestOutput }));
  return withExamples(brief, { text }, rows, most, (name) => ["input", "name"].includes(name))?.text;
}

describe("examples go", () => {
  const cases: [where: string, above: string, below: string][] = [
    ["before the row and its cue", "Sort it.", "{{input}}\nReply below.\nJSON:"],
    ["before the row's caption", "Sort it.", "The parcel:\n\n{{input}}"],
    ["before the tag around the row", "Sort it.", "<parcel>\n{{input}}\n</parcel>\nWay:"],
    ["before the fence around the row", "Sort it.", "```text\n{{input}}\n```"],
    ["after a fence that closes", "Reply as in:\n```\nroad\n```", "{{input}}"],
    ["outside a last block that has blank lines", "Sort it.", "Reply as in:\n```\nway\n\nwhy\n```"],
    [
      "before the JSON around the row",
      "Sort it.",
      '{\n  "way": [\n    "web"\n  ],\n  "text": "{{input}}",\n  "n": 1\n}',
    ],
    ["outside a last block of tildes", "Sort it.", "~~~\nway\n\nwhy\n~~~"],
    [
      "outside a last tag that has blank lines",
      "<role>A sorter</role>",
      "<rules>\nBe brief.\n\nBe kind.\n</rules>",
    ],
    ["after a name that ends a sentence", "You sort parcels for {{name}}\n\nBe brief.", "{{input}}"],
    ["before the first of the row's columns", "Sort it.", "Sender: {{name}}\nParcel: {{input}}"],
    ["before the quotes around the row", "Sort it.", 'Text: """\n{{input}}\n"""'],
    ["before a fence of any language", "Sort it.", "```c++\n{{input}}\n```"],
    ["before a bold caption", "Sort it.", "**Parcel:**\n---\n{{input}}"],
    ["before a Chinese caption", "Sort it.", "包裹：\n{{input}}"],
    ["before a row that ends a sentence", "Sort it.", "Parcel {{input}}\n\nAnswer {{name}} only."],
    ["after a name inside a sentence", "You help {{name}} to sort.\nBe brief.", 'Parcel: "{{input}}"'],
  ];
  for (const [where, above, below] of cases)
    it(where, () => assert.equal(added(`${above}\n${below}\n`), `${above}\n\n${BLOCK}\n\n${below}\n`));

  it("before the last paragraph, where the row comes as a message", () =>
    assert.equal(added("Sort it.\n\nBe brief.\n"), `Sort it.\n\n${BLOCK}\n\nBe brief.\n`));

  it("before a prompt of one paragraph, but after the line that opens its message", () => {
    assert.equal(added("Sort it.\nBe brief.\n"), `${BLOCK}\n\nSort it.\nBe brief.\n`);
    assert.equal(added("system:\nSort it."), `system:\n\n${BLOCK}\n\nSort it.`);
  });

  it("before the tag around a row that opens the prompt", () => {
    const text = "<parcel>\n{{input}}\n</parcel>\n\nSort it.";
    assert.equal(added(text), `${BLOCK}\n\n${text}`);
  });

  it("before a last note that is like the one above", () =>
    assert.equal(
      added("Note: be brief.\n\nNote: one word."),
      `Note: be brief.\n\n${BLOCK}\n\nNote: one word.`,
    ));

  it("before a first line that leads up to the row, but after a title", () => {
    assert.equal(added("Sort this:\n{{input}}"), `${BLOCK}\n\nSort this:\n{{input}}`);
    assert.equal(added("# Sorter\n\nSort it."), `# Sorter\n\n${BLOCK}\n\nSort it.`);
  });

  it("outside frozen paragraphs", () => {
    const frozen = ["Never swear.\n\nBe brief."];
    const components = { text: { placeholders: [], takesExamples: true, frozen } };
    assert.equal(
      added(`Sort it.\n\n${frozen[0]}`, [PIE], { components }),
      `Sort it.\n\n${BLOCK}\n\n${frozen[0]}`,
    );
  });

  it("inside a tag around the whole prompt", () =>
    assert.equal(
      added("<system>\nSort it.\n\nBe brief.\n</system>"),
      `<system>\nSort it.\n\n${BLOCK}\n\nBe brief.\n</system>`,
    ));

  it("after the author's own, where those end the prompt", () => {
    const own = "Sort it.\n\nParcel: A cup\nWay: air\n\nParcel: A mug\nWay: road";
    assert.equal(added(`${own}\n`), `${own}\n\n${BLOCK}\n`);
  });

  it("after those that are there", () =>
    assert.equal(
      added(added("Sort it.")!, [{ input: "A rock", expected: "road" }]),
      `${BLOCK}\n\nMore examples:\n\nInput: A rock\nOutput: road\n\nSort it.`,
    ));
});

describe("an example", () => {
  it("has every column that the model is sent, and no other", () =>
    assert.equal(
      added("Judge it.", [{ source: "A menu", note: "Easy", ...PIE }], { sentColumns: ["source", "input"] }),
      "Examples:\n\nSource: A menu\nInput: A pie\nOutput: air\n\nJudge it.",
    ));

  it("of each set of filled fields comes before a second of any", () => {
    const answers = [
      '{"day": "1st", "time": null}',
      '{"day": "2nd", "time": null}',
      '{"day": "3rd", "time": "six"}',
      '{"time": "ten", "day": "4th"}',
      '{"day": null, "time": "noon"}',
    ];
    const rows = answers.map((expected, at) => ({ input: `Note ${at}`, expected }));
    assert.deepEqual(added("Read it.", rows, {}, 3)!.match(/Note \d/g), ["Note 0", "Note 2", "Note 4"]);
  });

  it("has an answer of several lines whole", () =>
    assert.match(
      added("Sort it.", [{ input: "A pie", expected: '{\n  "way": "air"\n}' }])!,
      /\{\n {2}"way": "air"\n\}$/m,
    ));

  it("has the model's own best output, where the row has no answer", () => {
    const rows = [{ input: "A rock" }, { input: "A pie", bestOutput: "air" }];
    assert.equal(added("Sort it.", rows), `${BLOCK}\n\nSort it.`);
  });

  it("has one of several right answers, by the task's checks or the row's own", () => {
    const [row, checks] = [
      { input: "A pie", expected: '["air", "plane"]' },
      [{ type: "equals", any: true } as const],
    ];
    assert.equal(added("Sort it.", [row], { checks }), `${BLOCK}\n\nSort it.`);
    assert.equal(added("Sort it.", [{ ...row, checks } as never]), `${BLOCK}\n\nSort it.`);
    assert.match(added("Sort it.", [row], { checks: [{ type: "equals" }] })!, /Output: \["air", "plane"\]$/m);
  });

  it("never has a list of what an answer must contain", () => {
    const row = { input: "A pie", expected: '["a", "r"]', bestOutput: "air" };
    assert.equal(added("Sort it.", [row], { checks: [{ type: "contains" }] }), `${BLOCK}\n\nSort it.`);
  });

  it("never has a pattern in place of an answer", () =>
    assert.equal(
      added("Sort it.", [{ input: "A pie", expected: "^a.*" }], { hasAnswers: false }),
      undefined,
    ));

  it("brings no placeholder into the prompt", () =>
    assert.equal(
      added("Sort it.", [{ input: "Dear {{name}}", expected: "air" }, PIE]),
      `${BLOCK}\n\nSort it.`,
    ));

  it("has plain line ends, and no control character", () =>
    assert.equal(
      added("Sort it.", [
        { input: "A bell\u0007", expected: "road" },
        { input: "A pie\r\nand a tart", expected: "air" },
      ]),
      "Examples:\n\nInput: A pie\nand a tart\nOutput: air\n\nSort it.",
    ));

  it("is chosen by label in turn, where C, C++ and C# are three", () => {
    const rows = ["C", "C", "C", "C++", "C++", "C#"].map((expected, at) => ({
      input: `File ${at}`,
      expected,
    }));
    const labels = new Map(rows.map(({ expected }, at) => [String(at), expected]));
    assert.deepEqual(added("Sort it.", rows, { labels }, 3)!.match(/(?<=Output: ).*/g), ["C", "C++", "C#"]);
  });

  it("is not repeated in other capitals", () =>
    assert.equal(added("Sort it.", [PIE, { ...PIE, input: "A PIE" }]), `${BLOCK}\n\nSort it.`));

  it("is left out where it is too long, and the next is taken", () =>
    assert.equal(
      added("Sort it.", [{ input: "A log. ".repeat(2000), expected: "road" }, PIE]),
      `${BLOCK}\n\nSort it.`,
    ));

  for (const [policy, count] of [
    ["all", 2],
    ["safe", 1],
    ["none", undefined],
  ] as const)
    it(`is made of ${count ?? "no"} rows under "${policy}", where one of two holds an address`, () => {
      const rowText = new RowText(policy, { rows: [], sentColumns: [], labels: new Set(), seed: {} });
      const rows = [{ input: "From ana@mail.example", expected: "road" }, PIE];
      assert.equal(added("Sort it.", rows, { rowText })?.match(/Output:/g)?.length, count);
    });
});

describe("rows that look private", () => {
  const warningOn = (...inputs: string[]) =>
    privacyWarning(
      {
        kind: "prompt",
        columns: DEFAULT_COLUMNS,
        sentColumns: ["input"],
        hasAnswers: true,
        components: { text: { placeholders: [], takesExamples: true } },
        rowText: new RowText("safe", { rows: [], sentColumns: [], labels: new Set(), seed: {} }),
      },
      inputs.map((input) => ({ row: { id: input, value: { input, expected: "air" } } })),
    );

  it("are told of, with the setting that lets them in, where they are most of the rows", () => {
    assert.match(warningOn("INV-2024-00123", "INV-2024-00124", "A pie")!, /^2 of 3 rows .* rowText to "all"/);
    assert.equal(warningOn("INV-2024-00123", "A pie"), undefined);
  });
});
