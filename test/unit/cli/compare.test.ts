import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { inputOf, MANY_ROWS, parcelRows, useProjects } from "../../support/cli";
import { commitAll } from "../../support/git";
import { LEARNED_RULE, SEED } from "../../support/parcels";

const EDITED = `${SEED}${LEARNED_RULE}\n`;

describe("gepa compare", () => {
  const project = useProjects();
  /** The seed is committed, and then edited. */
  const edited = async (...given: Parameters<typeof project>) => {
    const made = await project(...given);
    made.env.GEPA_REUSE_REPLIES = undefined;
    const commit = commitAll(made.folder);
    made.write("seed.txt", EDITED);
    const words = (more: string[]) => ["compare", ...made.models, ...MANY_ROWS, ...more];
    return {
      ...made,
      commit,
      text: (...more: string[]) => made.gepa(words(more)),
      compare: (...more: string[]) => made.jsonOf(words(more)),
    };
  };

  it("sets an edit against HEAD on the search rows, and claims no confirmation", async () => {
    const { text, compare, model, sealedInputs, commit } = await edited({}, { cost: 0.001 });
    const { stdout, exitCode } = await text();
    assert.equal(exitCode, 0);
    assert.match(
      stdout,
      /^Better, but not confirmed: \+50 points \(90% interval \+\d+ to \+\d+\) on 42 search rows\. 21 fixed, 0 broken\. This is no confirmation/,
    );
    assert.match(stdout, /Score on the search rows +50% +100%\nCost of 1,000 calls +\$1\.00 +\$1\.00/);
    assert.match(
      stdout,
      /Fixed: many\.json, line \d+\n {2}input: An urgent[^]*?With HEAD \(\w{7}\):\n {4}output: road[^]*?With your prompt:\n {4}output: air/,
    );
    assert.match(stdout, /11 more rows changed/);
    const sealed = await sealedInputs();
    assert.deepEqual(
      model.requests.map(inputOf).filter((input) => sealed.includes(input)),
      [],
    );

    const { look, verdict, sides, rows } = await compare();
    assert.deepEqual([look.status, look.scores, verdict, rows.length], ["better", [0.5, 1], null, 21]);
    assert.deepEqual([sides[0].name, sides[0].cost.toFixed(3)], [`HEAD (${commit.slice(0, 7)})`, "0.001"]);
  });

  it("makes calls only for the new text after one more edit", async () => {
    const { compare, model, write } = await edited();
    await compare();
    assert.equal(model.requests.splice(0).length, 84);
    write("seed.txt", `${EDITED}Be brief.\n`);
    const { usage } = await compare();
    assert.equal(usage.reusedCalls, 42);
    assert.deepEqual(
      model.requests.splice(0).map(({ messages }) => messages[0].content.includes("Be brief.")),
      Array(42).fill(true),
    );
    await compare();
    assert.equal(model.requests.length, 0);
  });

  it("runs nothing where nothing has changed", async () => {
    const { compare, model, write } = await edited();
    write("seed.txt", `\uFEFF${SEED.replaceAll("\n", "\r\n")}`);
    const { look, verdict, exitCode } = await compare("--confirm", "--fail-if-worse");
    assert.deepEqual(
      [look.status, verdict.status, exitCode, model.requests.length],
      ["no-change", "no-change", 0, 0],
    );
  });

  it("confirms on the sealed rows as a run does, and only that counts as a try", async () => {
    const { compare, json, write, sealedInputs } = await edited();
    await compare();
    const confirmed = await compare("--confirm");
    const { verdict } = confirmed;
    assert.deepEqual(
      [verdict.status, verdict.attempt, verdict.rows, verdict.scores],
      ["confirmed", 1, 18, [0.5, 1]],
    );
    for (const input of await sealedInputs()) assert.ok(!JSON.stringify(confirmed).includes(input), input);
    assert.equal((await compare("--confirm")).verdict.repeated, true);

    write("seed.txt", SEED);
    const run = await json([...MANY_ROWS, "--max-calls", "200"]);
    assert.equal(run.verdict.attempt, 2);
    assert.deepEqual(Object.keys(verdict).sort(), Object.keys(run.verdict).sort());
  });

  it("goes on with a confirmation that was cut short, as the same try", async () => {
    let calls = 0;
    const refusal = { status: 401, error: { message: "The key was refused." } };
    const { compare, model } = await edited({}, { reply: () => (++calls === 100 ? refusal : undefined) });
    const cut = await compare("--confirm", "--concurrency", "1", "--fail-if-worse");
    assert.notEqual(cut.exitCode, 0);
    assert.notEqual(cut.verdict.status, "confirmed");
    const { verdict, runDir } = await compare("--confirm", "--concurrency", "1");
    assert.deepEqual([verdict.status, verdict.attempt, runDir], ["confirmed", 1, cut.runDir]);
    assert.equal(model.requests.length, 84 + 36 + 1);
  });

  it("fails CI on an edit that is worse, and never passes one that a limit left unchecked", async () => {
    const { compare, write } = await edited({ "good.txt": EDITED });
    write("seed.txt", SEED);
    const flags = ["--against", "good.txt", "--fail-if-worse"];
    const limited = await compare(...flags, "--max-calls", "4");
    assert.deepEqual([limited.exitCode, limited.look.notRun], [2, 40]);
    const { exitCode, look, isWorse } = await compare(...flags);
    assert.deepEqual([exitCode, look.status, isWorse], [3, "worse", true]);
    assert.equal((await compare("--against", "good.txt")).exitCode, 0);
  });

  it("fails CI on a must-pass row that breaks twice, however much better the whole is", async () => {
    const rows = [...parcelRows(60), { input: "Not urgent at all", expected: "road", mustPass: true }];
    const { compare, model, gepa } = await edited({ "many.json": rows });
    const { exitCode, look, sentence } = await compare("--fail-if-worse");
    assert.deepEqual(
      [exitCode, look.status, look.brokenMustPass],
      [3, "better", [{ file: "many.json", line: 242 }]],
    );
    assert.match(sentence, /It breaks 1 must-pass row \(many\.json:242\)/);

    await gepa(["clear-replies"]);
    let runs = 0;
    model.options.reply = (request) =>
      inputOf(request).startsWith("Not") && request.messages[0].content.includes(LEARNED_RULE) && ++runs > 1
        ? "road"
        : undefined;
    assert.deepEqual([(await compare("--fail-if-worse")).exitCode, runs], [0, 2]);
  });

  it("finds a string in the old revision by its name, wherever it stood", async () => {
    const { gepa, jsonOf, models, write, model, folder } = await project({
      "app.py": `PROMPT = ${JSON.stringify(SEED)}\n`,
    });
    commitAll(folder);
    write(
      "app.py",
      `import os\nOTHER = "Say hello to everyone."\n\nPROMPT = """${EDITED}"""\nNEW = "Sort them."\n`,
    );
    const flags = (name: string) => [
      "compare",
      ...models,
      "--seed",
      `app.py#${name}`,
      "--scorer",
      "equals",
      "--dataset",
      "few.csv",
    ];
    assert.deepEqual((await jsonOf(flags("PROMPT"))).look.scores, [0.5, 1]);
    assert.deepEqual(
      new Set(model.requests.map(({ messages }) => messages[0].content)),
      new Set([SEED, EDITED]),
    );
    const { stderr, exitCode } = await gepa(flags("NEW"));
    assert.equal(exitCode, 2);
    assert.match(stderr, /can't be found in HEAD[^]*compare it with no prompt/);
  });

  it("compares with a run's candidate, and with no prompt", async () => {
    const { compare, json, write, model, text } = await edited();
    write("seed.txt", SEED);
    await json([...MANY_ROWS, "--max-calls", "200", "--run-dir", "run"]);
    assert.deepEqual((await compare("--against", "run")).look.scores, [1, 0.5]);
    assert.equal((await compare("--against", "run#c0")).look.status, "no-change");
    assert.match((await text("--against", "run#c99")).stderr, /has no candidate c99/);

    write("seed.txt", EDITED);
    model.requests.length = 0;
    assert.deepEqual((await compare("--against", "none")).look.scores, [0.5, 1]);
    assert.equal(
      model.requests.filter(({ messages }) => messages.length === 1 && messages[0].role === "user").length,
      42,
    );

    write("seed.txt", "Sort {{input}} for the {{depot}} depot.");
    model.requests.length = 0;
    await compare("--against", "none", "--variable", "depot=north");
    assert.ok(model.requests.some((request) => /^A slow crate #\d+#\n\nnorth$/.test(inputOf(request))));
  });

  it("names what is wrong with the other version, before it spends or saves anything", async () => {
    const { gepa, models, folder, model } = await project({ "old.txt": "Sort {{gone}}." });
    const refusal = async (...more: string[]) => {
      const { stderr, exitCode } = await gepa(["compare", ...models, ...MANY_ROWS, ...more]);
      assert.equal(exitCode, 2);
      return stderr;
    };
    assert.match(await refusal(), /not a git repository/);
    commitAll(folder);
    assert.match(await refusal("--against", "mian"), /no file, run or git revision named mian/);
    assert.match(await refusal("--against=--output=x"), /no file, run or git revision/);
    assert.match(
      await refusal("--against", "old.txt"),
      /With old\.txt: Nothing fills the placeholder \{\{gone\}\}/,
    );
    assert.deepEqual([model.requests.length, existsSync(join(folder, ".gepa"))], [0, false]);
  });

  it("writes Markdown that a sceptic can check, with no text of a row unless asked", async () => {
    const rows = [
      ...parcelRows(60).map((row) => ({ ...row, customer: "Plain Ltd" })),
      ...Array.from({ length: 8 }, (_, at) => ({
        input: `Not urgent ${at}`,
        expected: "road",
        customer: "Secret|Corp",
      })),
    ];
    const { text, commit, read, gepa, compare, model } = await edited({ "many.json": rows }, { cost: 0.002 });
    const { stdout } = await text("--format", "markdown", "--report", "a.md");
    assert.equal(stdout, read("a.md"));
    assert.match(stdout, /\| Score on the search rows \| [\d.]+% \| [\d.]+% \|/);
    assert.match(stdout, /\| Cost of 1,000 calls \| \\\$2\.00 \| \\\$2\.00 \| 0% \|/);
    assert.match(
      stdout,
      /Where customer is as in many\.json, line \d+ \(\d rows\), the score went from 100% to 0%/,
    );
    assert.ok(stdout.includes(`Commit: ${commit}, with edits`), stdout);
    assert.doesNotMatch(stdout, /crate|urgent|Secret|127\.0/);

    const [, command] = /```sh\ngepa (.*)\n/.exec(stdout)!;
    const repeated = await gepa([...command.replace("...", model.url).split(" "), "--format", "markdown"]);
    assert.equal(repeated.stdout.split("\n")[2], stdout.split("\n")[2]);

    const { runDir } = await compare();
    const withRows = await gepa(["show", runDir, "--format", "markdown", "--with-rows"]);
    assert.match(withRows.stdout, /Where customer is "Secret\\\|Corp"/);
    assert.match(
      withRows.stdout,
      /\| Broken: many\.json, line \d+ \| input: Not urgent \d;.* \| output: road; score: 1 \| output: air; score: 0 \|/,
    );
    for (const other of ["apply", "resume"])
      assert.match((await gepa([other, runDir])).stderr, /holds a comparison/);
  });
});
