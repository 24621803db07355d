import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { withRow } from "../../../src/datasets/appendRow";
import { checkSchema } from "../../../src/datasets/checkSchema";
import { DEFAULT_COLUMNS, isUsualName } from "../../../src/datasets/columns";
import { loadRows } from "../../../src/datasets/loadRows";
import { temporaryFolder } from "../../support/editor/folders";
import { workbookOf } from "../../support/workbook";
import { useScratch } from "./scratch";

const valuesOf = ({ rows }: { rows: { value: unknown }[] }) => rows.map(({ value }) => value);

describe("rows in other formats:", () => {
  const scratch = useScratch();
  const CLEAN = [
    { input: "007", expected: "no" },
    { input: "two\nlines", expected: "1.10" },
  ];

  it("a workbook gives the rows of a clean file, with the sheet's row numbers", async () => {
    const table = [
      ["Export"],
      [],
      ["Input", "Expected"],
      ["007", "no"],
      [null, null],
      ["two\nlines", "1.10"],
    ];
    const loaded = await scratch.load("a.xlsx", workbookOf({ Notes: [["Read me"]], Rows: table }));
    assert.deepEqual([valuesOf(loaded), loaded.rows.map(({ line }) => line)], [CLEAN, [4, 6]]);
    assert.match(loaded.warnings.join(), /of 2 sheets, only "Rows" is read/);
  });

  it("a workbook's numbers and flags are the text that it shows", async () => {
    const loaded = await scratch.load(
      "a.xlsx",
      workbookOf({
        A: [
          ["input", "expected"],
          [0.1 + 0.2, true],
        ],
      }),
    );
    assert.deepEqual(valuesOf(loaded), [{ input: "0.3", expected: "TRUE" }]);
  });

  const LIST = "- input: 007\n  expected: no\n\n# Next\n- input: |-\n    two\n    lines\n  expected: 1.10\n";
  const yamls: [string, number[]][] = [
    [LIST, [1, 5]],
    [`\uFEFF${LIST.replaceAll("\n", "\r\n")}`, [1, 5]],
    [`name: mine\nrows:\n${LIST}`, [3, 7]],
    ['input: 007\nexpected: no\n---\ninput: "two\\nlines"\nexpected: 1.10\n', [1, 4]],
  ];
  for (const [text, lines] of yamls) {
    it(`${JSON.stringify(text)} keeps its cells as text`, async () => {
      const loaded = await scratch.load("a.yaml", text);
      assert.deepEqual([valuesOf(loaded), loaded.rows.map(({ line }) => line)], [CLEAN, lines]);
    });
  }

  const bomb = Array.from({ length: 30 }, (_, n) => `- &a${n + 1} [*a${n}, *a${n}]\n`).join("");
  const refused: [string, RegExp][] = [
    ["- input: a\n- input: b\n  input: c\n", /^a\.yaml, line 3: not valid YAML: duplicated/],
    [
      "- vars:\n    q:\u00a0a\n  assert: [{ type: is-json }]\n",
      /line 1: this test's vars are not names with values/,
    ],
    ["a: [1]\nb: [2]\n", /several arrays \("a", "b"\)/],
    [`- &a0 [x]\n${bomb}`, /aliases/],
    ["- &a [*a]\n", /aliases/],
    ["tests: file://a.yaml\n", /leads back to this file/],
    ["tests: file://none.csv\n", /none\.csv: there is no such file/],
    [
      "tests:\n  - vars: { a: 'file://../notes.txt' }\n",
      /line 2: \.\.\/notes\.txt is not a relative path inside/,
    ],
    ["tests:\n  - vars: { a: 'file://make.py' }\n", /the variable a comes from file:\/\/make\.py/],
  ];
  for (const [text, message] of refused)
    it(`${JSON.stringify(text.slice(0, 50))} is refused`, () =>
      assert.rejects(scratch.load("a.yaml", text), { kind: "input", message }));

  it("a table with spaces after only some commas keeps a quoted cell whole, and a line of totals is named", async () => {
    const loaded = await scratch.load("a.csv", 'id, input, expected\n7,"Café, late", air\nTotal, 1, 1\n');
    assert.deepEqual(valuesOf(loaded)[0], { id: "7", input: "Café, late", expected: "air" });
    assert.match(loaded.warnings.join(), /line 3: this looks like a line of totals/);
  });

  it("a link can't lead a dataset out of the workspace", async () => {
    const folder = temporaryFolder({ "a.yaml": "- vars: { a: 'file://link.txt' }" });
    symlinkSync(join(temporaryFolder({ "secret.txt": "Mine" }), "secret.txt"), join(folder, "link.txt"));
    await assert.rejects(loadRows(folder, "a.yaml"), /not a relative path inside/);
  });

  it("a link takes only a star as a pattern, and gives its files in order", async () => {
    const names = ["(v2) [1] {a,b} 2.csv", "(v2) [1] {a,b} 1.csv", "(v2) 1 a 3.csv", "(V2) [1] {a,b} 4.csv"];
    const folder = temporaryFolder({
      "a.yaml": 'tests: "file://rows [old]/(v2) [1] {a,b}*.csv"',
      "b.yaml": 'tests: "file://missing/*.csv"',
      ...Object.fromEntries(names.map((name) => [`rows [old]/${name}`, `input\n${name.at(-5)}\n`])),
    });
    assert.deepEqual(valuesOf(await loadRows(folder, "a.yaml")), [{ input: "1" }, { input: "2" }]);
    await assert.rejects(loadRows(folder, "b.yaml"), /no file matches missing\/\*\.csv/);
  });

  it("a promptfoo project gives its tests, with defaults, linked files and every combination", async () => {
    const folder = temporaryFolder({
      "evals/promptfooconfig.yaml": [
        "prompts: [file://prompt.txt]",
        "defaultTest:\n  vars: { tone: warm }\n  assert: [{ type: not-icontains, value: refund, weight: 2, metric: safe }]",
        "tests:",
        "  - vars: { city: [Oslo, Rome], note: file://note.txt }",
        "    assert: [{ type: equals, value: 007 }, { type: latency }]",
        "  - file://more/*.csv",
      ].join("\n"),
      "evals/note.txt": "Hello\n",
      "evals/more/b.csv":
        'city,__description,__expected1,__expected2\nBern,Any,"contains-any: a, b",grade: Is kind\n',
    });
    const loaded = await loadRows(folder, "evals/promptfooconfig.yaml");
    const safe = {
      type: "contains",
      value: "refund",
      ignoreCase: true,
      negate: true,
      weight: 2,
      objective: "safe",
    };
    const checks = [safe, { type: "equals", value: "007" }, { type: "unsupported", name: "latency" }];
    assert.deepEqual(valuesOf(loaded), [
      ...["Oslo", "Rome"].map((city) => ({ expected: "007", tone: "warm", city, note: "Hello", checks })),
      {
        tone: "warm",
        city: "Bern",
        checks: [
          safe,
          { type: "contains", value: ["a", "b"], any: true },
          { type: "critic", value: "Is kind" },
        ],
      },
    ]);
    assert.deepEqual([loaded.rows[2].file, loaded.rows[2].line], [join("evals", "more", "b.csv"), 2]);
    assert.deepEqual(loaded.warnings, [
      'evals/promptfooconfig.yaml, line 6: the assertion "latency" is not supported.',
    ]);
  });

  const cells: [string, object][] = [
    ["Note: plain text", { type: "equals", value: "Note: plain text" }],
    ["regex: ^a:b$", { type: "regex", value: "^a:b$" }],
    ["is-json", { type: "json" }],
    ['contains-json: {"required":["a"]}', { type: "jsonSchema", value: { required: ["a"] }, inText: true }],
    ["not-starts-with: Sorry", { type: "startsWith", value: "Sorry", negate: true }],
    ["word-count: 3", { type: "length", unit: "words", min: 3, max: 3 }],
    ["similar(0.8): Hello", { type: "unsupported", name: "similar" }],
  ];
  for (const [cell, check] of cells) {
    it(`the assertion ${cell}`, async () => {
      const [{ checks }] = valuesOf(await scratch.load("a.tsv", `q\t__expected\na\t${cell}\n`)) as {
        checks: { type: string }[];
      }[];
      assert.deepEqual(checks, [check]);
      assert.equal(checkSchema.safeParse(checks[0]).success, checks[0].type !== "unsupported");
    });
  }

  it("a cell may hold code or name a script, and a YAML variable is sent as JSON", async () => {
    const folder = temporaryFolder({
      "a.csv": "q,__expected1,__expected2\nfile://q.yaml,fn: output.length,file://check.py:long\n",
      "check.py": "",
      "q.yaml": "a: [1]",
    });
    const checks = [
      { type: "code", name: "javascript", judge: { language: "javascript", code: "output.length" } },
      { type: "code", name: "python", judge: { language: "python", file: "check.py", name: "long" } },
    ];
    assert.deepEqual(valuesOf(await loadRows(folder, "a.csv")), [{ q: '{"a":[1]}', checks }]);
  });

  it("promptfoo's tests are the same in JSON and JSONL", async () => {
    const test = { vars: { q: "a" }, assert: [{ type: "similar", value: "b", transform: "output.x" }] };
    const row = { q: "a", checks: [{ type: "unsupported", name: "similar with a transform" }] };
    assert.deepEqual(valuesOf(await scratch.load("a.jsonl", JSON.stringify(test))), [row]);
    assert.deepEqual(
      valuesOf(await scratch.load("a.json", JSON.stringify({ prompts: ["p"], tests: [test] }))),
      [row],
    );
  });

  it("a .prompt.yml gives its test data, and names the evaluators that need GitHub", async () => {
    const text = [
      "testData: [{ input: a }]\nevaluators:",
      "  - { name: same, string: { equals: '{{input}}' } }",
      "  - { name: near, uses: github/similarity }",
      "  - { name: kind, llm: { prompt: 'Is {{completion}} kind?', choices: [{ choice: no, score: 0 }, { choice: yes, score: 5 }] } }",
    ].join("\n");
    const checks = [
      { type: "equals", value: "{{input}}", objective: "same" },
      { type: "unsupported", name: "github/similarity" },
      {
        type: "critic",
        value: 'Is (the output) kind?\nThe score is 0 for "no", 1 for "yes".',
        objective: "kind",
      },
    ];
    assert.deepEqual(valuesOf(await scratch.load("a.prompt.yml", text)), [{ input: "a", checks }]);
  });

  it("the usual names of columns are known", () => {
    const usual = (name: string) =>
      (["input", "expected"] as const).filter((role) => isUsualName(role, name)).join();
    assert.deepEqual(["Expected Output", "ground_truth", "label", "user_query", "id", "#"].map(usual), [
      "expected",
      "expected",
      "expected",
      "input",
      "",
      "",
    ]);
  });

  const files = {
    "a.csv": "My tickets\nExpected;Input\nno;007",
    "a.jsonl": '{"input": "007", "expected": "no"}',
    "a.json": '[\n  { "input": "007", "expected": "no" }\n]\n',
    "a.yaml": "# Mine\n- input: 007\n  expected: no",
    "indented.yaml": "  - input: 007\n    expected: no\n",
  };
  for (const [file, text] of Object.entries(files)) {
    it(`a row is added to ${file}`, async () => {
      const row = { input: 'say "a; b"\n- now', expected: "1.10" };
      assert.deepEqual(
        valuesOf(await scratch.load(file, await withRow(scratch.folder, file, text, row, DEFAULT_COLUMNS))),
        [CLEAN[0], row],
      );
    });
  }

  it("no row is added where the file would then read otherwise, or has it already", async () => {
    const add = (file: string, text: string, input = "new") =>
      withRow(scratch.folder, file, text, { input, expected: "no" }, DEFAULT_COLUMNS);
    await assert.rejects(add("a.jsonl", files["a.json"]), /Add it there yourself/);
    await assert.rejects(add("a.csv", "```csv\ninput,expected\n007,no\n```\n"), /Add it there yourself/);
    await assert.rejects(add("a.csv", files["a.csv"], "007"), /line 3: this row is there already/);
  });
});
