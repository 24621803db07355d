import assert from "node:assert/strict";
import Papa from "papaparse";
import { CsvReport } from "../../../src/reports/csv";

function inputShownFor(value: Record<string, string>) {
  const report = new CsvReport();
  report.add({ type: "rowUsed", row: { id: "r", value } });
  const outcome = { status: "scored", score: 1, diagnostics: {} } as const;
  report.add({ type: "evaluated", iteration: 0, candidateId: "c0", rowId: "r", outcome });
  return Papa.parse<{ input: string }>(report.text, { header: true }).data[0].input;
}

describe("the CSV report", () => {
  it("finds the input column in any case", () => {
    assert.equal(inputShownFor({ Input: "a flat tyre", Expected: "repair" }), "a flat tyre");
  });

  it("lists every column of a row that has no input", () => {
    assert.equal(inputShownFor({ city: "Oslo", bikes: "4" }), "city: Oslo\nbikes: 4");
  });
});
