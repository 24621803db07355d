import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../../../src/hash";
import { splitNameOf } from "../../../src/runs/splitFolder";
import { inputOf, MANY_ROWS, parcelRows, useProjects } from "../../support/cli";
import { SEED } from "../../support/parcels";

const ONE_ROUND = [...MANY_ROWS, "--max-iterations", "1"];
const longText = (at: number) => `Handbook ${at}. ${"Crates leave the depot at dawn. ".repeat(4)}`;

describe("a grouping that nobody asked for", () => {
  const project = useProjects();

  const cells = {
    persona: (at: number) => longText(at % 6),
    group: (at: number) => (at < 30 ? "control" : "test"),
  };
  for (const [column, cellAt] of Object.entries(cells))
    it(`by ${column} stops a run that it leaves no chance, before anything is spent or saved`, async () => {
      const rows = parcelRows(60).map((row, at) => ({ ...row, [column]: cellAt(at) }));
      const seed = column === "persona" ? `{{persona}}\n${SEED}` : SEED;
      const { json, jsonOf, models, model, folder } = await project({ "many.json": rows, "seed.txt": seed });
      const { error, exitCode } = await jsonOf(["optimize", ...models, ...ONE_ROUND]);
      assert.match(
        error,
        new RegExp(`"${column}" count as one.*columns.group=none.* 18 rows.*set it to "${column}"`),
      );
      assert.deepEqual([exitCode, model.requests, existsSync(join(folder, ".gepa/splits"))], [2, [], false]);

      const { verdict } = await json([...ONE_ROUND, "--set", "columns.group=none"]);
      assert.equal(verdict.rows, 18);
      assert.equal((await json([...ONE_ROUND, "--set", `columns.group=${column}`])).status, "finished");
    });

  it("doesn't strand a run that began without it, whose verdict says what it didn't test", async () => {
    const rows = parcelRows(60).map((row, at) => ({ ...row, doc: longText(at % 10) }));
    const { json, jsonOf, read, write, model } = await project({
      "many.json": rows,
      "seed.txt": `{{doc}}\n${SEED}`,
    });
    await json([...ONE_ROUND, "--set", "columns.group=none", "--run-dir", "run"]);
    const [header, ...events] = read("run/journal.jsonl").split("\n");
    const { definition, ...rest } = JSON.parse(header);
    // With no id, the task is read from the journal, as an earlier release wrote it.
    const old = { ...rest, id: undefined, definition: { ...definition, columns: {} } };
    const cut = events.findIndex((line) => line.includes('"testStarted"')) + 9;
    write("run/journal.jsonl", [JSON.stringify(old), ...events.slice(0, cut), ""].join("\n"));

    const { verdict, warnings, error } = await jsonOf(["resume", "run", "--base-url", model.url]);
    assert.deepEqual([verdict.status, verdict.rows, verdict.grouped], ["confirmed", 18, undefined], error);
    assert.match(
      warnings.join(),
      /share values in the column "doc", so its verdict says nothing of new ones/,
    );
  });

  it("tests an earlier release's run on no twin of a row that it searched", async () => {
    const rows = parcelRows(60);
    const { json, jsonOf, read, write, model, folder, sealedInputs } = await project();
    const sealed = await sealedInputs();
    await json([...ONE_ROUND, "--run-dir", "run"]);
    const [header, ...events] = read("run/journal.jsonl").split("\n");

    // That release took a question mark to make another input.
    const twin = { ...rows.find(({ input }) => input === sealed[0])!, input: `${sealed[0]}?` };
    write("many.json", JSON.stringify([...rows, twin]));
    await json([...ONE_ROUND, "--run-dir", "new"]);
    const { conditions } = JSON.parse(read("new/journal.jsonl").split("\n")[0]);
    const old = JSON.parse(header);
    old.conditions["rows:many.json"] = conditions["rows:many.json"];
    const keys = (isSealed: boolean) =>
      [...rows, twin].flatMap(({ input }) =>
        sealed.includes(input) === isSealed ? hashOf(input.toLowerCase()) : [],
      );
    for (const name of readdirSync(join(folder, ".gepa/splits"))) rmSync(join(folder, ".gepa/splits", name));
    write(
      `.gepa/splits/${splitNameOf(".", "many.json")}`,
      JSON.stringify({ format: 1, sealed: keys(true), searched: keys(false), tries: [] }),
    );
    const resume = (lines: string[], ...flags: string[]) => {
      write("run/journal.jsonl", [JSON.stringify(old), ...lines].join("\n"));
      return jsonOf(["resume", "run", "--base-url", model.url, ...flags]);
    };
    assert.match((await resume(events, "--require-confirmed")).error, /which rows are sealed/);

    model.requests.length = 0;
    const cut = events.findIndex((line) => line.includes('"testStarted"')) + 1;
    const { verdict, warnings, error } = await resume([...events.slice(0, cut), ""]);
    assert.deepEqual([verdict.rows, model.requests.map(inputOf).includes(sealed[0])], [17, false], error);
    assert.match(warnings.join(), /leaves out 1 sealed row/);
  });
});
