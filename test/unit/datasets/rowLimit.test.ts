import assert from "node:assert/strict";
import { loadRows } from "../../../src/datasets/loadRows";
import { hasTooManyRows, isSheetTooLong, MOST_ROWS } from "../../../src/datasets/rowLimit";
import { temporaryFolder } from "../../support/editor/folders";

const FILES: [extension: string, of: (rows: number) => string][] = [
  [".csv", (rows) => `input,expected\n${'"a ""b""\nc",d\n\n,\n'.repeat(rows)}`],
  [".tsv", (rows) => `input\texpected\n${'12" pipe\tb\n'.repeat(rows)}`],
  [".jsonl", (rows) => '{"a":"[,\\"","b":[1,2]}\n\n// c\n'.repeat(rows)],
  [".json", (rows) => `[${"[1,\n2],".repeat(rows)}]`],
  [".json", (rows) => `{"name":"x","rows":[${'{"a":1,"b":2},'.repeat(rows)}]}`],
  [".json", (rows) => '{"a":1}\n'.repeat(rows)],
  [".yaml", (rows) => `tests:\n${"  - a:\n    - b\n    - c\n".repeat(rows)}`],
  [".yml", (rows) => "---\na: b\n".repeat(rows)],
];

describe("too many rows", () => {
  for (const [extension, of] of FILES)
    it(`are told without parsing, and the limit itself passes: ${JSON.stringify(of(1))}`, () => {
      assert.deepEqual(
        [MOST_ROWS, MOST_ROWS + 100].map((rows) => hasTooManyRows(of(rows), extension)),
        [false, true],
      );
    });

  it("are told in a sheet, where rows that hold only a style don't count", () => {
    const sheet = (row: string) => Buffer.from(row.repeat(MOST_ROWS + 100));
    assert.deepEqual(['<row><c s="1"/></row>', "<row><c><v>1</v></c></row>"].map(sheet).map(isSheetTooLong), [
      false,
      true,
    ]);
  });

  it("are refused before a fault in them could be found", async () => {
    const folder = temporaryFolder({ "a.jsonl": "{nonsense}\n".repeat(2 * MOST_ROWS) });
    await assert.rejects(
      loadRows(folder, "a.jsonl"),
      /a\.jsonl: the file has more rows than the limit of 500000/,
    );
  });
});
