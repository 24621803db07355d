import assert from "node:assert/strict";
import { useScratch } from "./scratch";

describe("rows that Python wrote", () => {
  const { load } = useScratch();
  const valuesOf = async (...file: Parameters<typeof load>) =>
    (await load(...file)).rows.map(({ value }) => value);

  it("reads NaN as missing and Infinity as text, and leaves strings and comments alone", async () => {
    const row = '{"a": NaN, "b": [Infinity,-Infinity], /* " */ "NaN": "\\" NaN, Infinity", "c":NaN}';
    const value = { a: null, b: ["Infinity", "-Infinity"], NaN: '" NaN, Infinity', c: null };
    assert.deepEqual(await valuesOf("a.json", `[${row}]`), [value]);
    for (const file of ["a.jsonl", "a.json"]) assert.deepEqual(await valuesOf(file, `${row}\n1`), [value, 1]);
  });

  const ROWS = [
    { q: "b", a: 1 },
    { q: "a", a: null },
  ];
  const orients = {
    columns: '{"q":{"7":"b","2":"a"},"a":{"7":1,"2":null}}',
    index: '{"7":{"q":"b","a":1},"2":{"q":"a","a":NaN}}',
    split: '{"columns":["q","a"],"index":[7,2],"data":[["b",1],["a",null]]}',
    "split with no index": '{"columns":["q","a"],"data":[["b",1],["a",null]]}',
  };
  for (const [orient, text] of Object.entries(orients)) {
    it(`reads the orient ${orient}, in the file's order`, async () => {
      for (const file of ["a.json", "a.jsonl"]) assert.deepEqual(await valuesOf(file, text), ROWS);
    });
  }

  const others: [string, string, unknown[]][] = [
    [
      "a.json",
      '{"question":["a","b"],"n":[1,2]}',
      [
        { question: "a", n: 1 },
        { question: "b", n: 2 },
      ],
    ],
    ["a.json", '{"q":{"0":"a","1":"b"},"a":{"1":2}}', [{ q: "a" }, { q: "b", a: 2 }]],
    ["a.json", '{"0":"a","1":"b"}', ["a", "b"]],
    ["a.json", '{"schema":{"fields":[]},"data":[{"index":0,"q":"a"}]}', [{ index: 0, q: "a" }]],
    ["a.json", '{"input":["a","b"]}', ["a", "b"]],
    ["a.json", '{"columns":2,"data":[["a",1]]}', [["a", 1]]],
    ["a.jsonl", '{"input":["a"],"expected":["b"]}', [{ input: ["a"], expected: ["b"] }]],
    ["a.jsonl", '{"input":{"x":1},"expected":{"x":2}}', [{ input: { x: 1 }, expected: { x: 2 } }]],
    ["a.jsonl", '{"input":{"0":"a"},"id":1}', [{ input: { 0: "a" }, id: 1 }]],
  ];
  for (const [file, text, values] of others)
    it(`reads ${file} with ${text}`, async () => assert.deepEqual(await valuesOf(file, text), values));

  it("tells columns from named rows by the input column, and says that the names are left out", async () => {
    const columns = '{"body":{\n"t1":"a",\n"t2":"b"}}';
    for (const text of [columns, '{\n"t1":{"body":"a"},\n"t2":{"body":"b"}}']) {
      const { rows, warnings } = await load("a.json", text, { input: "body" });
      assert.deepEqual(
        rows.map(({ line, value }) => [line, value]),
        [
          [2, { body: "a" }],
          [3, { body: "b" }],
        ],
      );
      assert.match(warnings.join(), /labels, such as "t1", are left out/);
    }
    await assert.rejects(load("a.json", columns), /orient="records"/);
  });

  const faults: [string, RegExp][] = [
    ['{"columns":["q","a"],"data":[\n["b"]]}', /line 2: this row does not have one cell for each/],
    ['{"columns":["q","q"],"data":[[1,2]]}', /two columns are named "q"/],
    ['{"input":["a","b"],"expected":["c"]}', /several arrays/],
    ["[NaN,\n{'a': 1}]", /line 2: not valid JSON.*json\.dumps/],
    ['[{"a": None}]', /json\.dumps/],
    ["[NaNa]", /not valid JSON/],
  ];
  for (const [text, message] of faults)
    it(`refuses ${JSON.stringify(text)}`, () => assert.rejects(load("a.json", text), { message }));
});
