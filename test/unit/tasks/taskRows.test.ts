import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cellOf, DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import type { Row } from "../../../src/record/row";
import { unseal } from "../../../src/runs/savedSides";
import { historyOf } from "../../../src/runs/tries";
import { loadTaskRows, type TaskRows } from "../../../src/tasks/build/taskRows";
import type { Task } from "../../../src/tasks/settings/readSettings";
import { temporaryFolder } from "../../support/editor/folders";

const rowsFrom = (start: number, end: number) =>
  Array.from({ length: end - start }, (_, index) => ({
    input: `crate ${start + index}`,
    expected: (start + index) % 2 ? "road" : "air",
  }));
const inputsOf = (rows: readonly Row[]) => rows.map((row) => cellOf(row, "input")!).sort();

function workspace(files: Record<string, unknown>) {
  const folder = temporaryFolder(files);
  return {
    folder,
    splitPath: () => join(folder, ".gepa/splits", readdirSync(join(folder, ".gepa/splits"))[0]),
    write: (file: string, rows: unknown) => writeFileSync(join(folder, file), JSON.stringify(rows)),
    rename: (from: string, to: string) => renameSync(join(folder, from), join(folder, to)),
    /** Loads the rows as a run does, and checks that the search has no sealed input. */
    load: async (task: Partial<Task> = {}) => {
      const evaluator = { type: "command", command: "true" } as const;
      const loaded = await loadTaskRows({ dataset: "rows.json", evaluator, ...task }, folder);
      loaded.saveSplit();
      const { training, validation, mustPass } = loaded.rows;
      const searched = new Set([...training, ...validation, ...mustPass].map(({ unit }) => unit));
      assert.ok(!loaded.sealed.some(({ unit }) => searched.has(unit)));
      return loaded;
    },
  };
}

describe("a task's rows", () => {
  const modes: [count: number, Task["mode"], basis: string, sealed: number][] = [
    [19, "auto", "too-few", 0],
    [20, "auto", "sealed", 6],
    [10, "generalize", "sealed", 3],
    [1, "generalize", "too-few", 0],
    [40, "multi-task", "inputs", 0],
  ];
  for (const [count, mode, basis, sealed] of modes) {
    it(`seals ${sealed} of ${count} in the ${mode} mode`, async () => {
      const loaded = await workspace({ "rows.json": rowsFrom(0, count) }).load({ mode });
      assert.deepEqual(
        [
          loaded.rows.basis,
          loaded.sealed.length,
          new Set([...loaded.rows.training, ...loaded.rows.validation]).size,
        ],
        [basis, sealed, count - sealed],
      );
    });
  }

  it("keeps shown and compared rows apart", async () => {
    const { rows } = await workspace({ "rows.json": rowsFrom(0, 40) }).load();
    assert.deepEqual(
      [rows.validation.length, new Set([...rows.training, ...rows.validation]).size],
      [14, 28],
    );
  });

  it("compares on no row whose input is shown, by a twin or as a must-pass row", async () => {
    const twins = rowsFrom(0, 30).flatMap((row, at) => [row, { ...row, note: "again", mustPass: at < 5 }]);
    const { training, validation } = (await workspace({ "rows.json": twins }).load()).rows;
    assert.equal(validation.length, 20);
    assert.deepEqual(
      inputsOf(validation).filter((input) => inputsOf(training).includes(input)),
      [],
    );
  });

  it("keeps the split when the file shrinks below 20 rows, reordered and relabelled", async () => {
    const { load, write } = workspace({ "rows.json": rowsFrom(0, 40) });
    const before = inputsOf((await load()).sealed);
    const kept = rowsFrom(0, 15).map((row) => ({ ...row, expected: "sea" }));
    write("rows.json", kept.toReversed());
    const expected = before.filter((input) => kept.some((row) => row.input === input));
    assert.ok(expected.length > 0);
    assert.deepEqual(inputsOf((await load()).sealed), expected);
  });

  it("seals rows with the same input together", async () => {
    const twins = rowsFrom(0, 20).flatMap((row) => [
      row,
      { input: row.input.toUpperCase(), expected: "sea" },
    ]);
    assert.equal((await workspace({ "rows.json": twins }).load()).sealed.length, 12);
  });

  it("searches sealed rows only when told to, and never seals them again", async () => {
    const { load } = workspace({ "rows.json": rowsFrom(0, 40) });
    await load();
    assert.match((await load({ mode: "multi-task" })).warnings.join(), /leaves out 12 rows.*--unseal/);
    assert.match(
      (await load({ mode: "multi-task", unseal: true })).warnings.join(),
      /12 rows of rows\.json that had been sealed/,
    );
    assert.equal((await load()).rows.basis, "too-few");
  });

  it("seals no must-pass row, and refuses an unclear mark", async () => {
    const rows = rowsFrom(0, 40).map((row, index) => ({ ...row, mustPass: index < 25 ? "yes" : "" }));
    const { load, write } = workspace({ "rows.json": rows });
    const loaded = await load();
    assert.deepEqual([loaded.rows.mustPass.length, loaded.sealed.length], [25, 12]);
    write("rows.json", [{ input: "a", mustPass: "maybe" }]);
    await assert.rejects(load(), /rows\.json, line 1: "mustPass" must be true, false or empty/);
  });

  it("seals a testset, less its overlap with the other rows", async () => {
    const { load } = workspace({
      "rows.json": rowsFrom(0, 30),
      "val.json": rowsFrom(30, 35),
      "test.json": rowsFrom(28, 38),
    });
    const { sealed, rows, warnings } = await load({ valset: "val.json", testset: "test.json" });
    assert.deepEqual(inputsOf(sealed), ["crate 35", "crate 36", "crate 37"]);
    assert.deepEqual([rows.training.length, rows.validation.length], [30, 5]);
    assert.match(warnings.join(), /test\.json shares 7 inputs/);
  });

  it("seals no searched row that was moved to a testset", async () => {
    const { load, write } = workspace({ "rows.json": rowsFrom(0, 15) });
    await load();
    write("rows.json", rowsFrom(0, 10));
    write("test.json", rowsFrom(10, 30));
    assert.deepEqual(
      inputsOf((await load({ testset: "test.json" })).sealed),
      rowsFrom(15, 30).map(({ input }) => input),
    );
  });

  it("seals part of a valset when there is no testset", async () => {
    const { load } = workspace({ "rows.json": rowsFrom(0, 30), "val.json": rowsFrom(30, 50) });
    const { sealed, rows } = await load({ valset: "val.json" });
    assert.deepEqual([rows.training.length, rows.validation.length, sealed.length], [30, 14, 6]);
  });

  it("compares on all of the rows where every one must pass", async () => {
    const { load } = workspace({ "rows.json": rowsFrom(0, 24).map((row) => ({ ...row, mustPass: true })) });
    const { rows } = await load();
    assert.deepEqual([rows.mode, rows.validation.length], ["generalize", 24]);
  });

  it("compares on none of a valset's must-pass rows, which reflection is shown", async () => {
    const { load } = workspace({
      "rows.json": rowsFrom(0, 30),
      "val.json": rowsFrom(30, 33).map((row, at) => ({ ...row, mustPass: at === 0 })),
      "test.json": rowsFrom(40, 50),
    });
    const { rows } = await load({ valset: "val.json", testset: "test.json" });
    assert.deepEqual(
      [inputsOf(rows.mustPass), inputsOf(rows.validation)],
      [["crate 30"], ["crate 31", "crate 32"]],
    );
  });

  for (const role of ["dataset", "testset"]) {
    it(`keeps a revealed row unsealed, and the count of tries, when the ${role} is renamed`, async () => {
      const { load, rename, folder } = workspace({
        "rows.json": rowsFrom(50, 60),
        "old.json": rowsFrom(0, 40),
      });
      const history = ({ split, sealed }: TaskRows) =>
        historyOf(split!.folder, { seed: {}, sealed: split!.keysOf(sealed), conditions: () => undefined });
      const before = await load({ [role]: "old.json" });
      history(before).begin({ prompt: "New." });
      unseal(folder, before.split!.name, before.sealed[0], DEFAULT_COLUMNS);
      rename("old.json", "new.json");
      const after = await load({ [role]: "new.json" });
      assert.deepEqual([inputsOf(after.sealed), history(after).count], [inputsOf(before.sealed.slice(1)), 1]);
    });
  }

  it("saves hashes and no text", async () => {
    const { load, splitPath } = workspace({ "rows.json": rowsFrom(0, 20) });
    await load();
    assert.doesNotMatch(readFileSync(splitPath(), "utf8"), /crate|road/);
  });

  const damage: [content: string, message: RegExp][] = [
    ["<<<<<<< HEAD", /it is damaged\. Restore it/],
    ['{"format":1,"sealed":[]}', /it is damaged/],
    ['{"format":3}', /a newer version saved this split/],
  ];
  for (const [content, message] of damage) {
    it(`refuses a split file that holds ${content}, and leaves it as it is`, async () => {
      const { load, splitPath } = workspace({ "rows.json": rowsFrom(0, 20) });
      await load();
      const path = splitPath();
      writeFileSync(path, content);
      await assert.rejects(load(), { kind: "input", message });
      assert.equal(readFileSync(path, "utf8"), content);
    });
  }

  const refusals: [Partial<Task>, RegExp][] = [
    [{ dataset: undefined, testset: "rows.json" }, /testset needs a dataset/],
    [{ dataset: undefined, mode: "generalize" }, /generalize mode needs a dataset/],
    [{ valset: "rows.json", mode: "multi-task" }, /takes no valset/],
  ];
  for (const [task, message] of refusals) {
    it(`refuses ${JSON.stringify(task)}`, () => assert.rejects(workspace({}).load(task), message));
  }
});
