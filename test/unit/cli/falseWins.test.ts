import assert from "node:assert/strict";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { HAS_RULE, inputOf, MANY_ROWS, parcelRows, SEED_FLAGS, useProjects } from "../../support/cli";
import { LEARNED_RULE } from "../../support/parcels";
import { startScriptedModel } from "../../support/scriptedModel";

describe("no false win comes of", () => {
  const project = useProjects();

  it("a model that only memorizes, on inputs that are repeated with a question mark", async () => {
    const rows = parcelRows(20).flatMap((row) =>
      ["", "?", "??", "!"].map((end) => ({ ...row, input: row.input + end })),
    );
    const { json, model, requestsTo } = await project({ "many.json": rows });
    model.options.reply = (request) => {
      if (request.model !== "task") return undefined;
      const [code] = /#\d+#/.exec(inputOf(request))!;
      const isKnown = request.messages[0].content.includes(code);
      return isKnown ? rows.find(({ input }) => input.includes(code))!.expected : "sea";
    };
    const { verdict } = await json([...MANY_ROWS, "--max-iterations", "2"]);
    assert.ok(requestsTo("task").some(({ messages }) => /#\d+#/.test(messages[0].content)));
    assert.deepEqual([verdict.status, verdict.fixed], ["no-change", 0]);
  });

  it("a group, which is tested as one row", async () => {
    const rows = parcelRows(120).map((row, at) => ({ ...row, group: `${row.expected} ${at >> 2}` }));
    const { verdict } = await (await project({ "many.json": rows })).json(MANY_ROWS);
    assert.deepEqual([verdict.status, verdict.rows, verdict.fixed], ["confirmed", 18, 9]);
    assert.match(verdict.sentence, /on 18 groups of related rows the search never saw/);
  });

  it("a trivial edit of the seed, which is one more try on the same rows", async () => {
    const { json, write, read } = await project();
    await json([...MANY_ROWS, "--max-iterations", "1"]);
    write("seed.txt", `${read("seed.txt")}!`);
    const { verdict } = await json([...MANY_ROWS, "--max-iterations", "1"]);
    assert.deepEqual([verdict.attempt, verdict.uses], [2, 2]);
  });

  it("a verdict from another endpoint, and a run doesn't go on at one", async () => {
    const { json, jsonOf } = await project();
    const other = await startScriptedModel();
    try {
      const flags = [...MANY_ROWS, "--max-iterations", "1"];
      const { runDir } = await json(flags);
      const { verdict } = await json([...flags, "--base-url", other.url]);
      assert.deepEqual([verdict.repeated, verdict.attempt], [undefined, 2]);
      const { error } = await jsonOf(["resume", runDir, "--base-url", other.url, "--max-iterations", "2"]);
      assert.match(error, /began: the address of the task model/);
    } finally {
      await other.close();
    }
  });

  describe("a command", () => {
    const FLAGS = [...SEED_FLAGS, "--evaluator", "sh score.sh", "--max-iterations", "1", "--stage"];
    const FILES = { "score.sh": ". lib/rule.sh", "lib/rule.sh": HAS_RULE, "notes.md": "Notes." };

    it("whose project has changed, but for what we write and what is ignored", async () => {
      const { json, write } = await project(FILES);
      const isRepeated = async (...more: string[]) =>
        (await json([...FLAGS, "--report", "report.md", "--ignore-changes", "notes.md", ...more])).verdict
          .repeated;
      assert.equal(await isRepeated("--run-dir", "run"), undefined);
      write("notes.md", "More notes.");
      assert.equal(await isRepeated(), true);
      write("lib/rule.sh", `${HAS_RULE} # Edited.`);
      assert.equal(await isRepeated(), undefined);
    });

    it("whose project has changed since its run stopped, but for the log that it writes", async () => {
      const files = { ...FILES, "score.sh": "echo call >> calls.log; . lib/rule.sh", "calls.log": "" };
      const { json, jsonOf, write, model } = await project(files);
      const { runDir } = await json(FLAGS);
      const resume = (...more: string[]) =>
        jsonOf(["resume", runDir, "--base-url", model.url, "--max-iterations", "2", ...more]);
      write("lib/rule.sh", "echo 1");
      write("lib/test_new.py", "");
      assert.match((await resume()).error, /began: lib\/rule\.sh, lib\/test_new\.py\. .*--ignore-changes/);
      const gate = await jsonOf(["resume", runDir, "--base-url", model.url, "--require-confirmed"]);
      assert.deepEqual([gate.exitCode, /began: lib/.test(gate.error)], [2, true]);
      assert.equal((await resume("--ignore-changes", "lib")).status, "finished");
    });

    it("that now and then rewrites a file, which keeps no run from going on", async () => {
      const score = `grep -q "${LEARNED_RULE}" "$GEPA_CANDIDATE_FILE" && echo $$ > last_failure.txt && echo 0 || echo 0.5`;
      const { json, jsonOf, read, model } = await project({ "score.sh": score, "last_failure.txt": "" });
      const { runDir } = await json(FLAGS);
      assert.notEqual(read("last_failure.txt"), "");
      const { status, error } = await jsonOf([
        "resume",
        runDir,
        "--base-url",
        model.url,
        "--max-iterations",
        "2",
      ]);
      assert.equal(status, "finished", error);
    });

    it("whose notes are edited during the verdict, which goes on with the flags that it names", async () => {
      const edit = `grep -qs testStarted run/journal.jsonl && echo $$ | tee -a notes.md >> README.md`;
      const files = { ...FILES, "README.md": "", "score.sh": `${edit}; . lib/rule.sh` };
      const { json, jsonOf, model } = await project(files);
      const { verdict } = await json([...FLAGS, "--run-dir", "run", "--ignore-changes", "notes.md"]);
      const [, flags] = /resume with (.*), or with/.exec(verdict.sentence)!;
      assert.equal(flags, "--ignore-changes notes.md --ignore-changes README.md");
      const resume = ["resume", "run", "--base-url", model.url];
      assert.ok((await jsonOf(resume)).error.includes(flags));
      assert.equal((await jsonOf([...resume, ...flags.split(" ")])).verdict.status, "confirmed");
    });

    /** Edits a file while the reflection model writes, which is after the seed is scored. */
    const editedInSearch = async (file: string) => {
      const made = await project(FILES);
      made.model.options.reply = () => void appendFileSync(join(made.folder, file), " # Edited.");
      return { ...made, ...(await made.json(FLAGS)) };
    };

    it("whose script is edited during the search, which pauses until that is undone", async () => {
      const { verdict, runDir, jsonOf, write, model } = await editedInSearch("score.sh");
      assert.match(verdict.sentence, /^Paused: score\.sh changed during the run/);
      write("score.sh", FILES["score.sh"]);
      model.options.reply = undefined;
      assert.equal((await jsonOf(["resume", runDir, "--base-url", model.url])).verdict.status, "confirmed");
    });

    it("whose import is edited during the search, whose verdict is then kept for no later run", async () => {
      const { verdict, stderr, json, write, model } = await editedInSearch("lib/rule.sh");
      assert.equal(verdict.status, "confirmed");
      assert.match(stderr, /lib\/rule\.sh changed during the search/);
      write("lib/rule.sh", HAS_RULE);
      model.options.reply = undefined;
      assert.equal((await json(FLAGS)).verdict.repeated, undefined);
    });

    it("whose import is edited during the verdict", async () => {
      const edit = `grep -qs testStarted run/journal.jsonl && echo "echo 1" > lib/rule.sh`;
      const { json, folder } = await project({ ...FILES, "score.sh": `${edit}; . lib/rule.sh` });
      const { verdict } = await json([...FLAGS, "--run-dir", "run"]);
      assert.match(verdict.sentence, /^Paused: lib\/rule\.sh changed during the run/);
      assert.deepEqual([verdict.gain, existsSync(join(folder, ".gepa/staged"))], [null, false]);
    });
  });
});

describe("looking at rows", () => {
  const project = useProjects();
  const files = { "test.json": parcelRows(100).slice(60) };

  for (const flags of [
    ["--valset", "test.json"],
    ["--testset", "test.json"],
    ["--mode", "multi-task"],
  ])
    it(`in a dry run with ${flags.join(" ")} spends only the three that it shows`, async () => {
      const { optimize, sealedInputs, model } = await project(files);
      await optimize([...MANY_ROWS, "--dry-run", ...flags]);
      const [sealed, sent] = [await sealedInputs(), JSON.stringify(model.requests)];
      assert.equal(new Set(sent.match(/#\d+#/g)).size, 3);
      assert.deepEqual([sealed.length, sealed.filter((input) => sent.includes(input))], [18, []]);
    });

  it("of a testset takes --unseal, even before the first run", async () => {
    const { jsonOf, models, requestsTo } = await project(files);
    const evaluate = ["evaluate", ...models, ...SEED_FLAGS, "--scorer", "equals", "--dataset", "test.json"];
    const { error, exitCode } = await jsonOf(evaluate);
    assert.deepEqual([exitCode, requestsTo("task")], [2, []]);
    assert.match(error, /Every row of test\.json is sealed.*--unseal/);
    assert.equal((await jsonOf([...evaluate, "--unseal"])).rows.length, 40);
  });
});
