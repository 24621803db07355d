import assert from "node:assert/strict";
import fc from "fast-check";
import { cellOf, DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { sameRowIn, withCell } from "../../../src/datasets/edits/editCell";
import { loadRows } from "../../../src/datasets/loadRows";

const rowsOf = async (file: string, text: string) => (await loadRows("/", file, DEFAULT_COLUMNS, text)).rows;
const edited = async (file: string, text: string, column: string, value: string | boolean, at = 1) =>
  withCell("/", text, { ...(await rowsOf(file, text))[at], file }, { column, value }, DEFAULT_COLUMNS);

/** A file, and what it becomes when its second row's answer is "air, fast", and when that row must pass. */
const CASES: [file: string, before: string, corrected: string, marked: string][] = [
  [
    "a.csv",
    'My rows\nInput,Expected\n"a",road\n\n"b,\n""c""",road\nd\n',
    'My rows\nInput,Expected\n"a",road\n\n"b,\n""c""","air, fast"\nd\n',
    'My rows\nInput,Expected,mustPass\n"a",road,\n\n"b,\n""c""",road,true\nd,,\n',
  ],
  [
    "b.csv",
    "input;mustpass;expected\na;;road\nb;no;road",
    "input;mustpass;expected\na;;road\nb;no;air, fast",
    "input;mustpass;expected\na;;road\nb;true;road",
  ],
  [
    "c.csv",
    "input\nHello, you\nb\n",
    'input,expected\n"Hello, you",\nb,"air, fast"\n',
    'input,mustPass\n"Hello, you",\nb,true\n',
  ],
  [
    "a.tsv",
    "input\texpected\na\tx\nb\tx\n",
    "input\texpected\na\tx\nb\tair, fast\n",
    "input\texpected\tmustPass\na\tx\t\nb\tx\ttrue\n",
  ],
  [
    "a.jsonl",
    '{"input": "a", "expected": "x"}\n// Hard:\n{"input":"b","expected":"x"}\n',
    '{"input": "a", "expected": "x"}\n// Hard:\n{"input":"b","expected":"air, fast"}\n',
    '{"input": "a", "expected": "x"}\n// Hard:\n{"input":"b","expected":"x","mustPass":true}\n',
  ],
  [
    "a.json",
    '{ "rows": [\n  { "input": "a" },\n  {\n\t"input": "b",\n\t"expected": "x"\n  }\n] }',
    '{ "rows": [\n  { "input": "a" },\n  {\n\t"input": "b",\n\t"expected": "air, fast"\n  }\n] }',
    '{ "rows": [\n  { "input": "a" },\n  {\n\t"input": "b",\n\t"expected": "x",\n\t"mustPass": true\n  }\n] }',
  ],
  [
    "a.yaml",
    "# Rows\n- input: a\n- input: b # hard\n  expected: |\n    x\n    y\n- input: c\n",
    "# Rows\n- input: a\n- input: b # hard\n  expected: air, fast\n- input: c\n",
    "# Rows\n- input: a\n- input: b # hard\n  expected: |\n    x\n    y\n  mustPass: true\n- input: c\n",
  ],
  [
    "b.yaml",
    "- { input: a }\n- { input: b, expected: x }\n",
    '- { input: a }\n- { input: b, expected: "air, fast" }\n',
    "- { input: a }\n- { input: b, expected: x, mustPass: true }\n",
  ],
  [
    "tests.yaml",
    "tests:\n  - vars: { input: a }\n  - description: Hard\n    vars:\n      input: b\n      expected: x\n",
    "tests:\n  - vars: { input: a }\n  - description: Hard\n    vars:\n      input: b\n      expected: air, fast\n",
    "tests:\n  - vars: { input: a }\n  - description: Hard\n    vars:\n      input: b\n      expected: x\n      mustPass: true\n",
  ],
];

describe("an edit of one cell", () => {
  for (const [file, before, corrected, marked] of CASES)
    it(`leaves the rest of ${file} as it was written`, async () => {
      assert.equal(await edited(file, before, "expected", "air, fast"), corrected);
      assert.equal(await edited(file, before, "mustPass", true), marked);
    });

  it("reads back as any text that was typed", async () => {
    const text = fc
      .string({ unit: fc.constantFrom(..."a1 ,;:#\"'\n{}[]-&*é"), minLength: 1 })
      .filter((one) => one === one.trim());
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...CASES), text, async ([file, before], value) => {
        const rows = await rowsOf(file, await edited(file, before, "expected", value));
        assert.equal(cellOf(rows[1], "expected"), value);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("keeps a number a number, follows a dotted path, and finds its row on a long line", async () => {
    const rows = Array.from({ length: 30 }, (_, at) => ({
      input: `q${at}`,
      expected: at,
      meta: { label: "x" },
    }));
    const twentieth = async (column: string, value: string) =>
      JSON.parse(await edited("a.json", JSON.stringify(rows), column, value, 20))[20];
    assert.deepEqual(await twentieth("expected", "7"), { ...rows[20], expected: 7 });
    assert.deepEqual(await twentieth("meta.label", "y"), { ...rows[20], meta: { label: "y" } });
  });

  it("is refused where it would change or repeat another row", async () => {
    const shared =
      "- { input: a, expected: x }\n- { input: b, expected: &same x }\n- { input: c, expected: *same }\n";
    await assert.rejects(
      edited("a.yaml", shared, "expected", "y"),
      /a\.yaml, line 2: "expected" can't be set here/,
    );
    await assert.rejects(
      edited("a.csv", "input,expected\na,x\na,y\n", "expected", "x"),
      /line 3: .* repeating/,
    );
  });

  it("finds a run's row again after it has moved and been edited, and no other in its place", async () => {
    const [, earlier] = await rowsOf("a.csv", "input,expected\na,x\nb,x\n");
    const today = await rowsOf("a.csv", "input,expected,mustPass\nb,y,true\nc,x,\n");
    assert.equal(sameRowIn(today, earlier, ["expected", "mustPass"])?.line, 2);
    assert.equal(sameRowIn(today.slice(1), earlier, ["expected", "mustPass"]), undefined);
  });
});
