import assert from "node:assert/strict";
import { useScratch } from "./scratch";

describe("rows from JSON and JSON lines", () => {
  const { load } = useScratch();

  const files: [string, string, [number, unknown][]][] = [
    [
      "a.json",
      '[\n  {\n    "a": 1\n  },\n\n  "b", null,\n  [2]\n]',
      [
        [2, { a: 1 }],
        [6, "b"],
        [6, null],
        [7, [2]],
      ],
    ],
    [
      "a.json",
      '{ "name": "set",\n"rows": [1,\n2] }',
      [
        [2, 1],
        [3, 2],
      ],
    ],
    [
      "a.json",
      "// Notes\n[1, /* and */ 2,]\n// End",
      [
        [2, 1],
        [2, 2],
      ],
    ],
    [
      "a.json",
      '{"a":[1]}\n{"a":[2]}\n',
      [
        [1, { a: [1] }],
        [2, { a: [2] }],
      ],
    ],
    ["a.json", '[{"__proto__":1}]', [[1, { ["__proto__"]: 1 }]]],
    [
      "a.jsonl",
      '\uFEFF{"a":"007"}\r\n\r\nfalse\r\n',
      [
        [1, { a: "007" }],
        [3, false],
      ],
    ],
    [
      "a.jsonl",
      "[\n1,\n2\n]\n",
      [
        [2, 1],
        [3, 2],
      ],
    ],
    [
      "A.NDJSON",
      "[1]\n[2]",
      [
        [1, [1]],
        [2, [2]],
      ],
    ],
  ];
  for (const [file, content, expected] of files) {
    it(`reads ${file} with ${JSON.stringify(content)}`, async () => {
      const { rows, warnings } = await load(file, content);
      assert.deepEqual(
        rows.map((row) => [row.line, row.value]),
        expected,
      );
      assert.deepEqual(warnings, []);
    });
  }

  it("warns when a number loses digits", async () => {
    const { warnings } = await load("a.jsonl", '{"id":1}\n{"id":9007199254740993}');
    assert.match(warnings.join(), /^a.jsonl, line 2: 9007199254740993 is read as 9007199254740992/);
  });

  const faults: [string, string, RegExp][] = [
    ["a.json", '[\n{"a":1}\n{"a":2}\n]', /^a.json, line 3: not valid JSON: comma expected at `{"a":2}`/],
    ["a.json", '[\n{"a":1}\n\n', /^a.json, line 2: not valid JSON: close bracket expected/],
    ["a.json", '{"a":1}\n{"a":2}\n{"a":}', /^a.json, line 3: not valid JSON: value expected/],
    ["a.jsonl", "{\"a\":1}\n\n{'a':2}", /^a.jsonl, line 3: not valid JSON/],
    ["a.jsonl", '1\n{"a":1,"a":2}', /^a.jsonl, line 2: the name "a" is used twice/],
    ["a.json", "[1,\n1e999]", /^a.json, line 2: 1e999 is too large/],
    ["a.json", '{"train":[1],"test":[2]}', /^a.json: the file has several arrays \("train", "test"\)/],
    ["a.json", '{"input":"a"}', /^a.json: the file has no array/],
    ["a.json", "[]", /^a.json: the file has no rows/],
  ];
  for (const [file, content, message] of faults) {
    it(`refuses ${file} with ${JSON.stringify(content)}`, () =>
      assert.rejects(load(file, content), { message }));
  }
});
