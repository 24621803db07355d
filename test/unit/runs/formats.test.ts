import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../scripts/tools/paths";
import { Journal } from "../../../src/runs/journal";
import { proposing, useProjects } from "../../support/cli";
import { LEARNED_RULE } from "../../support/parcels";

// Each folder is a workspace as the release of commit bc8a3e9 left it, with a scripted model. Never write them anew.
// `in-search` and `in-verdict` were killed. `shown.json` is what that release's `gepa show run --json` printed.
const SAVED = join(ROOT, "test", "fixtures", "format-1");
const TASK = ["--seed", "seed.txt", "--dataset", "rows.csv", "--scorer", "equals", "--max-calls", "120"];

describe("format 1", () => {
  const project = useProjects();
  const workspace = async (name: string) => {
    const opened = await project();
    const { folder, env, read, model, jsonOf } = opened;
    cpSync(join(SAVED, name), folder, { recursive: true });
    if (existsSync(join(folder, "dot-gepa"))) renameSync(join(folder, "dot-gepa"), join(folder, ".gepa"));
    env.XDG_STATE_HOME = join(folder, "state");
    const resume = (...flags: string[]) => jsonOf(["resume", "run", "--base-url", model.url, ...flags]);
    return { ...opened, resume, shown: JSON.parse(read("shown.json")) };
  };

  for (const name of ["finished", "in-search", "in-verdict", "command"])
    it(`shows the run ${name} as its release did, with every event`, async () => {
      const { folder, gepa, shown, read } = await workspace(name);
      // Today a candidate also says how many rows it was scored on and holds, the usage has more counts, and no score is marked as an estimate.
      const now = JSON.parse((await gepa(["show", "run", "--json"])).stdout, (key, value) =>
        ["scoredRows", "standardError", "quotedRows", "lostCalls", "lostCost", "reusedCalls"].includes(key)
          ? undefined
          : value,
      );
      shown.verdict.sentence = shown.verdict.sentence.replace("≈50%", "50% on 12 rows");
      // Nor is a cost that a command kept to itself shown as zero.
      if (name === "command")
        for (const bill of [shown.usage, shown.usage.byRole.evaluator, ...shown.usage.byIteration])
          bill.cost = null;
      assert.deepEqual(now, shown);

      const { journal } = await Journal.load(join(folder, "run"));
      const lines = read("run/journal.jsonl").trimEnd().split("\n").slice(1);
      for (const [position, line] of lines.entries()) {
        const { event } = JSON.parse(line);
        delete event.setup?.sparse;
        if (event.candidate?.origin === "trim")
          Object.assign(event.candidate, { origin: "shortened", parents: ["c1"] });
        assert.deepEqual(await journal.eventAt(position), event);
      }
    });

  it("drops the settings that are gone from a task that was saved with a run", async () => {
    const { resume, read, write } = await workspace("in-search");
    const [header, ...events] = read("run/journal.jsonl").split("\n");
    const saved = JSON.parse(header);
    saved.definition.search = {
      trim: false,
      prune: false,
      smallEdits: false,
      copyGuard: false,
      merge: false,
    };
    write("run/journal.jsonl", [JSON.stringify(saved), ...events].join("\n"));
    assert.equal((await resume()).verdict.status, "confirmed");
  });

  it("gives a run's conditions today's keys", async () => {
    const keysOf = async (name: string) => {
      const { conditions, inputs } = (await Journal.load(join(SAVED, name, "run"))).journal.header;
      return [Object.keys(conditions).sort().join(" "), inputs];
    };
    assert.deepEqual(await keysOf("finished"), [
      "evaluator request requestBuilder rows:rows.csv scorers sealedRows seed taskModel",
      ["rows.csv"],
    ]);
    assert.deepEqual(await keysOf("command"), [
      "evaluator file:score.sh request scorers sealedRows seed",
      ["score.sh"],
    ]);
  });

  for (const name of ["in-search", "in-verdict"])
    it(`resumes the run ${name} on its first try, and keeps all that it had paid for`, async () => {
      const { resume, shown, requestsTo, read } = await workspace(name);
      const { verdict, usage } = await resume();
      assert.deepEqual([verdict.status, verdict.attempt], ["confirmed", 1], verdict.sentence);
      assert.equal(usage.evaluatorCalls, shown.usage.evaluatorCalls + requestsTo("task").length);
      assert.ok(
        read("run/journal.jsonl").startsWith(readFileSync(join(SAVED, name, "run/journal.jsonl"), "utf8")),
      );
    });

  it("resumes no run whose outputs were scored with their reasoning in them", async () => {
    const { resume, read, write } = await workspace("in-search");
    write(
      "run/journal.jsonl",
      read("run/journal.jsonl").replace('"output":"road"', '"output":"[THINK]Hm.[/THINK]road"'),
    );
    assert.match((await resume()).error, /how GEPA scores an output/);
  });

  it("resumes a run with a command, unless its script has changed", async () => {
    const { resume, read, write } = await workspace("command");
    const script = read("score.sh");
    write("score.sh", "echo 1");
    assert.match((await resume("--max-iterations", "2")).error, /changed since the run began: score.sh\. /);
    write("score.sh", script);
    const { status, best } = await resume("--max-iterations", "2");
    assert.deepEqual([status, best.text.includes(LEARNED_RULE)], ["finished", true]);
  });

  it("applies a run and a staged result", async () => {
    for (const run of ["run", ".gepa/staged/seed-txt-b266f4"]) {
      const { gepa, read, shown } = await workspace("finished");
      await gepa(["apply", run]);
      assert.equal(read("seed.txt"), shown.best.text);
    }
  });

  it("opens a split, which seals the same rows and counts its try, but knows too little of its verdict to reuse it", async () => {
    const { json, shown, model } = await workspace("finished");
    model.options.reply = proposing(() => shown.best.text);
    const { verdict } = await json([...TASK, "--concurrency", "1"]);
    assert.deepEqual([verdict.repeated, verdict.attempt, verdict.gain], [undefined, 2, shown.verdict.gain]);
  });
});
