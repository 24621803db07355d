import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { hashOf } from "../../../src/hash";
import type { Row } from "../../../src/record/row";
import { untestedVerdict } from "../../../src/record/verdict";
import { unseal } from "../../../src/runs/savedSides";
import { splitNameOf } from "../../../src/runs/splitFolder";
import { historyOf } from "../../../src/runs/tries";
import { Seed } from "../../../src/tasks/build/seed";
import { loadTaskRows, type TaskRows } from "../../../src/tasks/build/taskRows";
import type { Task } from "../../../src/tasks/settings/readSettings";
import { temporaryFolder } from "../../support/editor/folders";

type Cells = Record<string, unknown>;
const CHECKS: Task["evaluators"] = [{ name: "checks", weight: 1, settings: { type: "checks" } }];
const COMMAND: Task["evaluators"] = [
  { name: "own", weight: 1, settings: { type: "command", command: "true" } },
];

/** Each row has its number as its `id`, which is never sent. */
const rowsOf = (count: number, cells: (at: number) => Cells) =>
  Array.from({ length: count }, (_, id) => ({ id, expected: id % 2 ? "road" : "air", ...cells(id) }));
const crates = (count: number) => rowsOf(count, (at) => ({ input: `crate ${at}` }));
const valuesOf = (rows: readonly Row[], column = "id") =>
  [...new Set(rows.map(({ value }) => (value as Cells)[column] as number))].sort();
const searchedOf = ({ rows }: TaskRows) => [...new Set([...rows.training, ...rows.validation])];
const unitCount = (rows: readonly Row[]) => new Set(rows.map(({ unit }) => unit)).size;
const onBothSides = (loaded: TaskRows, column: string) =>
  valuesOf(loaded.sealed, column).filter((value) => valuesOf(searchedOf(loaded), column).includes(value));
const document = (at: number) => `Handbook ${at}. ${"Crates leave the depot at dawn. ".repeat(8)}`;

function workspace(rows: unknown, files: Record<string, unknown> = {}) {
  const folder = temporaryFolder({ "rows.json": rows, ...files });
  const look = (prompt = "Classify.", task: Partial<Task> = {}, testsets?: string[]) =>
    loadTaskRows({ dataset: "rows.json", targets: {}, evaluators: CHECKS, ...task }, folder, {
      seed: Seed.ofText(prompt),
      testsets,
    });
  const load: typeof look = async (...given) => {
    const loaded = await look(...given);
    loaded.saveSplit();
    return loaded;
  };
  const history = async (prompt: string, task?: Partial<Task>) => {
    const { split, sealed } = await load(prompt, task);
    return historyOf(split!.folder, {
      seed: { prompt },
      sealed: split!.keysOf(sealed),
      conditions: () => "same",
    });
  };
  return {
    folder,
    look,
    load,
    history,
    /** The number of the try. */
    test: async (prompt: string, finalist = "Some finalist.", task?: Partial<Task>) =>
      (await history(prompt, task)).begin({ prompt: finalist }),
    write: (value: unknown, file = "rows.json") => writeFileSync(join(folder, file), JSON.stringify(value)),
  };
}

describe("the unit of the split", () => {
  const user = (content: unknown) => ({ role: "user", content });
  const image = (url: string) => user([{ type: "image_url", image_url: { url } }]);
  const pairs: [one: Cells, other: Cells, units: number, prompt?: string][] = [
    [{ input: "A  teal\nkettle " }, { input: "ａ teal KETTLE" }, 1],
    [{ input: "Where is it" }, { input: "“Where, is it?”" }, 1],
    [{ input: "log in" }, { input: "Log-in!" }, 1],
    [{ input: "在哪里" }, { input: "在哪里？" }, 1],
    [{ input: "Order #12" }, { input: "order 12." }, 1],
    [{ input: "1.5" }, { input: "15" }, 2],
    [{ input: "add -5" }, { input: "add 5" }, 2],
    [{ input: "3 - 2" }, { input: "3 * 2" }, 2],
    [{ input: "(()" }, { input: "())" }, 2],
    [{ input: "a", time: "9:00" }, { input: "a", time: "9:01" }, 1],
    [{ q: "a", id: 1, by: "Ann" }, { q: "a?", id: 2, by: "Bo" }, 1, "{{q}}"],
    [{ input: "a", doc: "x" }, { input: "a", doc: "y" }, 2, "{{doc}}"],
    [{ input: { q: "a", ref: 1 } }, { input: { q: "a", ref: 2 } }, 1, "{{q}}"],
    [{ from: "Oslo", to: "Rome" }, { from: "Rome", to: "Oslo" }, 2, "{{from}} {{to}}"],
    [
      {
        messages: [{ role: "system", content: "Old." }, user("Hi"), { role: "assistant", content: "Hello" }],
      },
      {
        messages: [{ role: "system", content: "Older." }, user("Hi!"), { role: "assistant", content: "Hey" }],
      },
      1,
    ],
    [{ messages: [image("a.png")] }, { messages: [image("b.png")] }, 2],
  ];
  for (const [one, other, units, prompt] of pairs)
    it(`makes ${units} of ${JSON.stringify([one, other])}`, async () =>
      assert.equal(unitCount((await workspace([one, other]).look(prompt)).all), units));

  it("is, for a program, the input and what the prompt names, or else every column but the id", async () => {
    const count = async (rows: unknown[], prompt = "Go.") =>
      unitCount((await workspace(rows).look(prompt, { evaluators: COMMAND })).all);
    const docs = rowsOf(4, (at) => ({ input: "a", doc: `${at}` }));
    const pairs = rowsOf(4, (at) => ({ from: "Oslo", to: `${at >> 1}` }));
    assert.deepEqual(
      [await count(docs), await count(docs, "{doc}"), await count(pairs), await count([1, 2, [3], "four"])],
      [1, 4, 2, 4],
    );
  });

  it("seals 60 of 200 rows that have 4 inputs and each its own document", async () => {
    const rows = rowsOf(200, (at) => ({ input: `Ask ${at % 4}`, doc: document(at) }));
    assert.equal(unitCount((await workspace(rows).look("{{doc}}")).sealed), 60);
  });

  it("seals the plain rows that have the least hashes in their label", async () => {
    const least = (label: string) =>
      crates(20)
        .filter(({ expected }) => expected === label)
        .sort((one, other) => (hashOf(`crate ${one.id}`) < hashOf(`crate ${other.id}`) ? -1 : 1))
        .slice(0, 3);
    assert.deepEqual(
      valuesOf((await workspace(crates(20)).look()).sealed),
      [...least("air"), ...least("road")].map(({ id }) => id).sort(),
    );
  });

  for (const [column, columns] of [
    ["group", undefined],
    ["customer", { group: "Customer" }],
  ] as const)
    it(`is a group of the column ${column}, in the search too`, async () => {
      const rows = rowsOf(100, (at) => ({ input: `crate ${at}`, [column]: `c${at % 20}` }));
      const loaded = await workspace(rows).look("Go.", { columns });
      assert.deepEqual(
        [loaded.sealed.length, unitCount(loaded.sealed), onBothSides(loaded, column)],
        [30, 6, []],
      );
      assert.equal(unitCount(loaded.rows.training) + unitCount(loaded.rows.validation), 14);
      assert.match(loaded.warnings.join(), /30 sealed rows of rows\.json count as 6/);
    });

  it("joins groups that share an input, and leaves a row with no group by itself", async () => {
    const rows = ["a 1", "b 1", "b 2", "c 2", "d ", "e "].map((text) => ({
      input: text[0],
      group: text.slice(2),
    }));
    assert.equal(unitCount((await workspace(rows).look()).all), 3);
  });

  it("refuses a group column that no row has", () =>
    assert.rejects(
      workspace(crates(4)).look("Go.", { columns: { group: "team" } }),
      /columns\.group: no row/,
    ));

  it("keeps the questions on one document together, and says so, unless groups are off", async () => {
    const { look } = workspace(rowsOf(100, (at) => ({ input: `Ask ${at}`, context: document(at % 10) })));
    for (const evaluators of [CHECKS, COMMAND]) {
      const loaded = await look("{{context}}", { evaluators });
      assert.deepEqual([unitCount(loaded.sealed), onBothSides(loaded, "context")], [3, []]);
      assert.match(loaded.warnings.join(), /share 10 long texts in the column "context"/);
    }
    assert.equal(unitCount((await look("{{context}}", { columns: { group: "none" } })).sealed), 30);
    assert.equal(unitCount((await look("Not sent.")).sealed), 30);
  });

  it("only names a long text that too many rows share to be held out", async () => {
    const rows = rowsOf(100, (at) => ({ input: `Ask ${at}`, policy: document(at % 2) }));
    const { sealed, warnings } = await workspace(rows).look("{{policy}}");
    assert.equal(unitCount(sealed), 30);
    assert.match(warnings.join(), /set columns\.group to "policy"/);
  });

  it("tests on no row of a group that was searched before it was one", async () => {
    const { load, write } = workspace(crates(40));
    const before = await load();
    write(crates(40).map((row) => ({ ...row, group: row.id >> 1 })));
    const after = await load();
    assert.deepEqual(
      [onBothSides(after, "group"), valuesOf(searchedOf(after))],
      [[], valuesOf(searchedOf(before))],
    );
  });
});

describe("a saved split", () => {
  const trips = rowsOf(100, (at) => ({ from: `A${at}`, to: `B${at}`, by: `C${at}` }));
  const without = (row: Cells, column: string) => ({ ...row, [column]: undefined });
  const edits: [name: string, (row: Cells & { id: number }) => Cells, prompt?: string][] = [
    ["an empty column is added", (row) => ({ ...row, notes: "" })],
    ["a filled column is added", (row) => ({ ...row, notes: `n${row.id}` })],
    [
      "a column is added and sent",
      (row) => ({ ...row, via: `v${row.id}` }),
      "{{from}} {{to}} {{by}} {{via}}",
    ],
    ["a column is removed", (row) => without(row, "by"), "{{from}} {{to}}"],
    ["a column is renamed", (row) => ({ ...without(row, "by"), air: row.by }), "{{from}} {{to}} {{air}}"],
    [
      "a column gives way to another",
      (row) => ({ ...without(row, "by"), via: "x" }),
      "{{from}} {{to}} {{via}}",
    ],
    ["the prompt sends fewer columns", (row) => row, "{{from}}"],
  ];
  for (const [name, edit, prompt = "{{from}} {{to}} {{by}}"] of edits)
    for (const evaluators of [CHECKS, COMMAND])
      it(`moves no row and keeps its tries when ${name}, under ${evaluators[0].settings.type}`, async () => {
        const { load, write, test } = workspace(trips);
        const before = valuesOf((await load("{{from}} {{to}} {{by}}", { evaluators })).sealed);
        await test("{{from}} {{to}} {{by}}", "New.", { evaluators });
        write(trips.map(edit));
        assert.deepEqual(valuesOf((await load(prompt, { evaluators })).sealed), before);
        assert.equal(await test(prompt, "Newer.", { evaluators }), 2);
      });

  const others: [name: string, prompt: string, Partial<Task>][] = [
    ["is multi-task", "{{doc}}", { mode: "multi-task" }],
    ["has a valset", "{{doc}}", { valset: "more.json" }],
    ["has a testset", "{{doc}}", { testset: "more.json" }],
    ["sends fewer columns", "Go.", {}],
    ["has another input", "Go.", { columns: { input: "doc" } }],
    ["has groups", "{{doc}}", { columns: { group: "input" } }],
    ["reads a part of it from another file", "{{doc}}", { dataset: "part.json" }],
  ];
  for (const [name, prompt, task] of others)
    it(`keeps one task's rows from another that ${name}`, async () => {
      const rows = rowsOf(70, (at) => ({ input: `Ask ${at >> 1}`, doc: `Page ${at}` }));
      const { load } = workspace(rows.slice(0, 60), {
        "more.json": rows.slice(60),
        "part.json": rows.slice(0, 15),
      });
      const sealed = valuesOf((await load("{{doc}}")).sealed);
      const other = await load(prompt, task);
      assert.deepEqual(
        valuesOf(searchedOf(other)).filter((id) => sealed.includes(id)),
        [],
      );
      assert.deepEqual([sealed.length, valuesOf((await load("{{doc}}")).sealed)], [18, sealed]);
    });

  it("spends no row of a testset as a dataset, unless told to", async () => {
    const { look, load } = workspace(crates(60).slice(40), { "test.json": crates(40) });
    const [own, asDataset] = [{ testset: "test.json" }, { dataset: "test.json" }];
    await assert.rejects(
      look("Go.", asDataset, ["./test.json"]),
      /Every row of test\.json is sealed.*--unseal/,
    );
    await assert.rejects(look("Go.", { ...own, ...asDataset }), /Every row of test\.json is sealed/);
    assert.equal((await load("Go.", own)).sealed.length, 40);
    const agreed = await look("Go.", { ...asDataset, unseal: true });
    agreed.saveSplit(agreed.all.slice(0, 3));
    assert.deepEqual([agreed.unsealed, (await load("Go.", own)).sealed.length], [40, 37]);
  });

  it("unseals a revealed row for every task, though it is then relabelled", async () => {
    const rows = rowsOf(40, (at) => ({ input: `Ask ${at}`, doc: `Page ${at}` }));
    const { load, write, folder } = workspace(rows);
    await load();
    const { sealed, split } = await load("{{doc}}");
    unseal(folder, split!.name, sealed[0], DEFAULT_COLUMNS);
    write(rows.map((row) => ({ ...row, expected: "sea" })));
    for (const prompt of ["Go.", "{{doc}}"]) {
      const after = await load(prompt);
      assert.deepEqual([valuesOf(after.sealed), searchedOf(after).length], [valuesOf(sealed.slice(1)), 29]);
    }
  });

  it("that is damaged stops only the datasets whose rows it names", async () => {
    const { load, folder } = workspace(crates(20), {
      "other.json": rowsOf(20, (at) => ({ input: `box ${at}` })),
    });
    await load();
    const path = join(folder, ".gepa/splits", readdirSync(join(folder, ".gepa/splits"))[0]);
    writeFileSync(path, `<<<<<<< HEAD\n${readFileSync(path, "utf8")}`);
    assert.equal((await load("Go.", { dataset: "other.json" })).sealed.length, 6);
    renameSync(join(folder, "rows.json"), join(folder, "new.json"));
    await assert.rejects(load("Go.", { dataset: "new.json" }), /it is damaged/);
  });
});

describe("tries", () => {
  it("start again only when a tested text is first taken up", async () => {
    const { test, history } = workspace(crates(40));
    const steps = ["A.>B", "A.>C", "A.>D", "A!>E", "Wholly new>F", "C>G", "C>H", "C!>I", "C>J"];
    const attempts = [];
    for (const step of steps) attempts.push(await test(...(step.split(">") as [string, string])));
    assert.deepEqual([attempts, (await history("J")).uses()], [[1, 2, 3, 4, 5, 1, 2, 3, 4], 9]);
  });

  it("of one task don't start again when another takes up its text", async () => {
    const { test } = workspace(crates(40));
    for (const [seed, finalist] of ["AB", "AC", "XY", "YZ"]) await test(seed, finalist);
    assert.equal(await test("A", "D"), 3);
  });

  for (const size of [40, 1000])
    it(`on ${size} rows count until most of the sealed rows are new`, async () => {
      const { test, write, history } = workspace(crates(size));
      await test("A");
      write(crates(1.5 * size));
      const { count } = await history("A");
      write(crates(3 * size));
      assert.deepEqual([count, (await history("A")).count], [1, 0]);
    });

  it("of two branches merge in git with no conflict, and all count", async () => {
    const { folder, test, write, load, history } = workspace(crates(40));
    const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const git = (...args: string[]) =>
      execa("git", ["-c", "user.name=Ann", "-c", "user.email=ann@example.com", ...args], {
        cwd: folder,
        env,
      });
    const commit = async () => [await git("add", ".gepa"), await git("commit", "-m", "Try")];
    await git("init", "-b", "main");
    await test("A");
    await commit();
    for (const status of ["confirmed", "unconfirmed"] as const) {
      await git("checkout", "-b", status, "main");
      write(crates(status === "confirmed" ? 44 : 48));
      const own = await history("A");
      assert.equal(own.begin({ prompt: "B" }), 2);
      own.record({ prompt: "A" }, { prompt: "B" }, { ...untestedVerdict("sealed", 0), status });
      await commit();
    }
    const searched = valuesOf(searchedOf(await load()));
    await git("merge", "confirmed", "-m", "Merge");
    const merged = await history("A");
    assert.deepEqual(
      [merged.count, merged.earlier({ prompt: "A" }, { prompt: "B" })?.status],
      [3, "unconfirmed"],
    );
    assert.deepEqual(
      valuesOf((await load()).sealed).filter((id) => searched.includes(id)),
      [],
    );
  });
});

describe("a split of format 1", () => {
  /** The first ten are sealed, and were tried three times. */
  const withOldSplit = (rows: unknown[], texts: string[]) => {
    const [sealed, searched] = [texts.slice(0, 10).map(hashOf), texts.slice(10).map(hashOf)];
    const tries = Array(3).fill({ seed: hashOf("Classify."), sealed: 10 });
    const file = `.gepa/splits/${splitNameOf(".", "rows.json")}`;
    return { file, ...workspace(rows, { [file]: { format: 1, sealed, searched, tries, verdicts: {} } }) };
  };
  const FIRST_TEN = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

  it("keeps its sides and tries, and tests on no twin of a row that it searched", async () => {
    const rows = rowsOf(31, (at) => ({ input: at === 30 ? "crate 0?" : `crate ${at}` }));
    const { load, test } = withOldSplit(
      rows,
      rows.map(({ id }) => (id === 30 ? "crate 0?" : `crate ${id}`)),
    );
    assert.deepEqual([valuesOf((await load()).sealed), await test("Classify!")], [FIRST_TEN.slice(1), 4]);
  });

  it("knows rows with no input after a column is added, before the update or after", async () => {
    const rows = rowsOf(30, (at) => ({ q: `ask ${at}` }));
    const { load, write, test, folder, file } = withOldSplit(
      rows.map((row) => ({ ...row, notes: "" })),
      rows.map(({ id }) => `id: ${id} q: ask ${id}`),
    );
    assert.deepEqual([valuesOf((await load("{{q}}")).sealed), await test("{{q}}")], [FIRST_TEN, 4]);
    write(rows.map((row) => ({ ...row, notes: "Seen." })));
    rmSync(join(folder, file));
    assert.deepEqual(valuesOf((await load("{{q}}")).sealed), FIRST_TEN);
  });
});
