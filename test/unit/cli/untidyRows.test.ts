import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "mocha";
import { likeliestFirst } from "../../../src/datasets/columns";
import { SEED_FLAGS, useProjects } from "../../support/cli";
import { ROWS, ROWS_CSV } from "../../support/parcels";
import { workbookOf } from "../../support/workbook";

describe("untidy rows", () => {
  const project = useProjects();
  const on = (file: string, ...more: string[]) => [
    ...SEED_FLAGS,
    "--scorer",
    "equals",
    "--dataset",
    file,
    ...more,
  ];

  it("with blank answers are named all at once, and can be left out", async () => {
    const { json, folder, model } = await project();
    writeFileSync(join(folder, "blank.csv"), `${ROWS_CSV}An odd drum,\nAn odd fan, \nAn odd mug,\n`);
    const refused = await json(on("blank.csv"));
    assert.deepEqual([refused.exitCode, model.requests.length], [2, 0]);
    assert.match(
      refused.error!,
      /^blank\.csv, lines 10, 11, 12: "expected" is blank in 3 rows\..*--skip-unlabelled\.$/,
    );
    assert.equal((await json(on("blank.csv", "--skip-unlabelled"))).exitCode, 0);
    assert.ok(model.requests.length > 0 && !JSON.stringify(model.requests).includes("An odd"));
  });

  it("are read from the sheet that is named", async () => {
    const { json, folder, model } = await project();
    const sheet = (month: string) => [
      ["input", "expected"],
      ...ROWS.map((row) => [`${row.input} in ${month}`, row.expected]),
    ];
    writeFileSync(join(folder, "year.xlsx"), workbookOf({ May: sheet("May"), June: sheet("June") }));
    assert.match(
      (await json(on("year.xlsx", "--sheet", "Juni"))).error!,
      /no sheet "Juni".* It has May, June\./,
    );
    assert.equal((await json(on("year.xlsx", "--sheet", "June"))).exitCode, 0);
    const sent = JSON.stringify(model.requests);
    assert.deepEqual([sent.includes("in June"), sent.includes("in May")], [true, false]);
  });

  it("offer the column with a few repeated values as the answer, and not the one with most text", () => {
    const rows = ROWS.map(({ input, expected }, at) => ({
      id: String(at),
      value: { "Agent notes": `Rang them about this: ${input}`, Team: expected, Country: "Norway" },
    }));
    assert.equal(likeliestFirst("expected", ["Agent notes", "Country", "Team"], rows)[0], "Team");
  });
});
