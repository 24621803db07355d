import assert from "node:assert/strict";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { loadRows } from "../../../src/datasets/loadRows";
import { useScratch } from "./scratch";

describe("loadRows", () => {
  const scratch = useScratch();
  const { load } = scratch;

  it("gives a row one id, whatever its format, position and key order", async () => {
    const csv = await load("a.csv", "input,expected\na,b\nc,d\n");
    const json = await load("a.jsonl", '{"expected":"d","input":"c"}\n{"input":"a","expected":"b"}');
    assert.deepEqual(
      json.rows.map((row) => row.id).reverse(),
      csv.rows.map((row) => row.id),
    );
    // The start of the SHA-256 of {"expected":"b","input":"a"}. Saved runs rely on it.
    assert.equal(csv.rows[0]?.id, "6ac555c48404100a");
  });

  it("keeps identical rows once, and says so", async () => {
    const { rows, warnings } = await load("a.jsonl", '{"a":{"x":1,"y":2}}\n1\n"1"\n{"a":{"y":2,"x":1}}\n1');
    assert.deepEqual(
      rows.map((row) => row.line),
      [1, 2, 3],
    );
    assert.deepEqual(warnings, [
      "a.jsonl, line 4: this row repeats line 1. Identical rows are kept once (2 left out).",
    ]);
  });

  it("takes an absolute path, and names it as given", async () => {
    const file = join(scratch.folder, "absolute.json");
    writeFileSync(file, "[1]");
    assert.equal((await loadRows("elsewhere", file)).rows[0]?.file, file);
  });

  const faults: [string, (path: string) => void, RegExp][] = [
    ["missing.csv", () => undefined, /^missing.csv: there is no such file/],
    ["folder", (path) => mkdirSync(path), /^folder: this is a folder/],
    ["empty.csv", (path) => writeFileSync(path, "\uFEFF \n"), /^empty.csv: the file is empty/],
    ["a.xlsx", (path) => writeFileSync(path, "PK"), /^a.xlsx: this can't be read as a workbook/],
    ["a.xls", (path) => writeFileSync(path, "PK"), /^a.xls: .xls files are not supported/],
    [
      "huge.csv",
      (path) => {
        writeFileSync(path, "");
        truncateSync(path, 50_000_001);
      },
      /^huge.csv: the file has 51 MB, and the limit is 50 MB/,
    ],
  ];
  for (const [file, create, message] of faults) {
    it(`refuses ${file}`, async () => {
      create(join(scratch.folder, file));
      const remedy = { action: "openFile", file, line: undefined };
      await assert.rejects(loadRows(scratch.folder, file), { kind: "input", message, remedy });
    });
  }

  it("reads back any rows that were written, in every format", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab7 ,;|\t\n"\\é😀') });
    const rows = fc.uniqueArray(
      fc.tuple(
        cell.filter((text) => text.trim() !== ""),
        cell,
      ),
      {
        minLength: 1,
        selector: (cells) => JSON.stringify(cells),
      },
    );
    const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
    const property = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (pairs, delimiter) => {
      const values = pairs.map(([input, expected]) => ({ input, expected }));
      const files = {
        "a.csv": [["input", "expected"], ...pairs]
          .map((cells) => cells.map(quoted).join(delimiter))
          .join("\r\n"),
        "a.json": JSON.stringify(values, null, 2),
        "a.jsonl": values.map((value) => JSON.stringify(value)).join("\n"),
      };
      for (const [file, content] of Object.entries(files)) {
        assert.deepEqual(
          (await load(file, content)).rows.map((row) => row.value),
          values,
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});
