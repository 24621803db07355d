import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { FEW_ROWS, inputOf, MANY_ROWS, proposing, SEED_FLAGS, useProjects } from "../../support/cli";
import { LEARNED_RULE, SEED } from "../../support/parcels";
import { until } from "../../support/until";

const failure = (status: number) => ({
  status,
  error: { message: "Not now." },
  headers: { "retry-after": "0" },
});

describe("paid work that is cut short:", () => {
  const projects = useProjects();
  const project = async (...given: Parameters<typeof projects>) => {
    const made = await projects(...given);
    /** Runs the command that was printed, as a shell reads it. */
    const goOn = (stderr: string) => {
      const [, line] = /^Go on, in this folder, with: gepa (.*)$/m.exec(stderr) ?? assert.fail(stderr);
      const options = { cwd: made.folder, env: made.env, reject: false };
      return execa("sh", ["-c", `"$0" "$1" ${line}`, process.execPath, made.cli], options);
    };
    return { ...made, goOn };
  };

  for (const signal of ["SIGINT", "SIGKILL"] as const)
    it(`a verdict that ${signal} cut off at the limit of calls finishes as the same try`, async () => {
      const { optimize, jsonOf, model, sealedInputs } = await project({}, { cost: 0.01 });
      const sealed = await sealedInputs();
      const onSealed = () => model.requests.filter((request) => sealed.includes(inputOf(request))).length;
      model.options.reply = () => (onSealed() > 4 ? { hang: true } : undefined);
      const child = optimize([...MANY_ROWS, "--max-calls", "70", "--run-dir", "run", "--concurrency", "8"]);
      await until(() => assert.equal(model.hanging.size, 8));
      child.kill(signal);
      const planned = Number(/sealed rows \((\d+) calls/.exec((await child).stderr)![1]);

      model.options.reply = undefined;
      const { verdict, usage, warnings } = await jsonOf(["resume", "run", "--base-url", model.url]);
      assert.deepEqual(
        [verdict.obstacle, verdict.attempt, verdict.rows, onSealed()],
        [undefined, 1, planned / 2, planned + 8],
      );
      assert.deepEqual(
        [usage.lostCalls, usage.cost],
        [8, (model.requests.length + model.preflights.length - 8) / 100],
      );
      assert.match(warnings.join(), new RegExp(`limit of calls was passed by ${usage.evaluatorCalls - 70}:`));
    });

  it("calls that a kill cut off count against the limit, and the cost says so", async () => {
    const reply = proposing((parent, count) => `${parent}\nGate ${count} is shut.`)!;
    const { optimize, jsonOf, gepa, model, requestsTo } = await project({}, { cost: 0.01 });
    model.options.reply = () => (model.requests.length > 1 ? { hang: true } : undefined);
    const child = optimize([...FEW_ROWS, "--max-calls", "60", "--run-dir", "run", "--concurrency", "4"]);
    await until(() => assert.equal(model.hanging.size, 4));
    child.kill("SIGKILL");
    await child;
    assert.match(
      (await gepa(["show", "run"])).stdout,
      /5 evaluator calls.*at least \$0\.02 \(4 calls that got no answer may have cost \$0\.04 more\)/,
    );
    model.options.reply = reply;
    const { usage, stopReason } = await jsonOf(["resume", "run", "--base-url", model.url]);
    assert.deepEqual([stopReason, usage.evaluatorCalls], ["budget", requestsTo("task").length]);
    assert.ok(usage.evaluatorCalls <= 60);
  });

  for (const [phase, isRefused] of [
    ["search", (count: number) => count > 20],
    ["verdict", (count: number, whole: number) => count > whole - 2],
  ] as const)
    it(`a key that is refused in the ${phase} loses no call`, async () => {
      const healthy = await project();
      const whole = await healthy.json(MANY_ROWS);
      const { length } = healthy.model.requests;
      const { optimize, model, goOn } = await project();
      let refused = 0;
      model.options.reply = () =>
        isRefused(model.requests.length, length) ? (refused++, failure(401)) : undefined;
      const { stderr, exitCode } = await optimize([...MANY_ROWS, "--json"]);
      assert.equal(exitCode, 1);
      model.options.reply = undefined;
      const { verdict, usage } = JSON.parse((await goOn(stderr)).stdout);
      assert.deepEqual(
        [verdict, usage.evaluatorCalls, model.requests.length - refused],
        [whole.verdict, whole.usage.evaluatorCalls, length],
      );
    });

  it("the printed command ends as the first would have, however often it is needed", async () => {
    const { optimize, model, goOn, env, folder } = await project();
    env.CI = "true";
    model.options.reply = () => (model.requests.length > 3 ? failure(402) : undefined);
    const flags = [
      "--run-dir",
      "run$5 'a'",
      "--output",
      "a b`.txt",
      "--require-confirmed",
      "--json",
      "--no-stage",
    ];
    const first = await optimize([...FEW_ROWS, ...flags]);
    const second = await goOn(first.stderr);
    model.options.reply = undefined;
    const { exitCode, stdout } = await goOn(second.stderr);
    assert.deepEqual(
      [exitCode, JSON.parse(stdout).staged, existsSync(join(folder, "a b`.txt"))],
      [3, null, true],
    );
  });

  it("an evaluation gives the results that it has, and its printed command makes only the missing calls", async () => {
    const { gepa, models, model, goOn, write } = await project();
    model.options.reply = () => (model.requests.length > 30 ? failure(429) : undefined);
    const { stdout, stderr, exitCode } = await gepa(["evaluate", ...MANY_ROWS, ...models, "--json"]);
    const partial = JSON.parse(stdout);
    assert.deepEqual([exitCode, partial.status, partial.rows.length], [1, "stopped", 30]);
    assert.match(stderr, /is tried again after a wait/);

    model.options.reply = undefined;
    model.requests.length = 0;
    write("seed.txt", "Other.");
    assert.match((await goOn(stderr)).stderr, /No evaluation of this text.* is unfinished/);
    write("seed.txt", SEED);
    const { status, rows, score, usage } = JSON.parse((await goOn(stderr)).stdout);
    assert.deepEqual(
      [status, rows.length, score, usage.evaluatorCalls, model.requests.length],
      ["finished", 42, 0.5, 42, 12],
    );
    assert.equal((await goOn(stderr)).exitCode, 2);
  });

  it("a command's evaluation goes on after a kill, with its repeats", async () => {
    const script = 'echo >> calls; [ "$(wc -l < calls)" = 11 ] && kill -9 "$(cat pid)"; echo 1';
    const { gepa, jsonOf, read, write } = await project();
    const command = ["evaluate", ...SEED_FLAGS, "--dataset", "few.csv", "--evaluator", script];
    const child = gepa([...command, "--repeats", "2"]);
    write("pid", String(child.pid));
    assert.equal((await child).signal, "SIGKILL");
    write("helper.py", "print(1)");
    assert.match(
      (await gepa([...command, "--resume"])).stderr,
      /has changed since the run began: helper\.py/,
    );
    const { rows } = await jsonOf([...command, "--resume", "--ignore-changes", "helper.py"]);
    assert.deepEqual([rows.flatMap(({ outcomes }) => outcomes).length, read("calls").length], [16, 17]);
  });

  it("drafting says how far it got, and drafts the rest into the same files", async () => {
    let count = 0;
    const { gepa, models, model, goOn, read, write, folder } = await project();
    const draft = (content: string) =>
      JSON.stringify(
        content.includes('"cases"')
          ? { cases: Array.from({ length: 6 }, () => ({ input: `Crate ${++count}` })) }
          : { criteria: ["The output is right."] },
      );
    model.options.reply = (request) => (model.requests.length > 2 ? failure(429) : draft(inputOf(request)));
    const { stderr, exitCode } = await gepa(["draft", ...models, ...SEED_FLAGS, "--count", "18"]);
    assert.deepEqual([exitCode, /ended early, at 6 of 18 rows/.test(stderr)], [1, true]);

    write("seed.rows.jsonl", read("seed.rows.jsonl").replace("Crate 1", "My own crate"));
    model.requests.length = 0;
    model.options.reply = (request) => draft(inputOf(request));
    assert.match((await goOn(stderr)).stdout, /Wrote 18 model-written rows to seed\.rows\.jsonl/);
    assert.match(read("seed.rows.jsonl"), /^\{"input":"My own crate".*\n(.*Crate.*\n){17}$/);
    assert.deepEqual(
      [model.requests.length, readdirSync(folder).filter((name) => name.includes("rubric"))],
      [2, ["seed.rubric.md"]],
    );
    assert.match((await goOn(stderr)).stdout, /to seed-2\.rows\.jsonl/);
  });

  it("a row that always gives 500 fails by name, and a 500 for every request pauses", async () => {
    const { json, jsonOf, model } = await project();
    model.options.reply = () => failure(500);
    const paused = await json([...FEW_ROWS, "--run-dir", "run"]);
    assert.deepEqual([paused.stopReason, paused.usage.failedCalls], ["outage", 0]);

    model.options.reply = (request) => (inputOf(request) === "An urgent kettle" ? failure(500) : undefined);
    const { status, warnings, finalist } = await jsonOf(["resume", "run", "--base-url", model.url]);
    assert.deepEqual([status, finalist.text.includes(LEARNED_RULE)], ["finished", true]);
    assert.match(
      warnings.join("\n"),
      /answers other requests and never few\.csv, line 4, which counts as failed/,
    );
  });

  it("an apply outlasts Ctrl+C, and the next command undoes one that was killed", async () => {
    const signalling = `const fs = require("fs"), rename = fs.renameSync;
      fs.renameSync = (from, to) => (rename(from, to), to.endsWith("seed.txt") && process.kill(process.pid, process.env.SIGNAL));
      require("module").syncBuiltinESMExports();`;
    const { optimize, gepa, read, env, folder } = await project({
      "other.txt": SEED,
      "signal.cjs": signalling,
    });
    const targets = ["--set", 'targets={"one":"seed.txt","two":"other.txt"}', "--components", "together"];
    await optimize([...FEW_ROWS.slice(2), ...targets, "--strategy", "reference", "--run-dir", "run"]);
    const changed = () => ["seed.txt", "other.txt"].map((file) => read(file) !== SEED);
    Object.assign(env, {
      NODE_OPTIONS: `--import ${pathToFileURL(join(folder, "signal.cjs"))}`,
      SIGNAL: "SIGKILL",
    });
    await gepa(["apply", "run", "--candidate", "c1"]);
    assert.deepEqual(changed(), [true, false]);
    env.SIGNAL = "SIGCONT";
    assert.match((await gepa(["show", "run"])).stderr, /An apply was cut short, and has been undone/);
    assert.deepEqual(changed(), [false, false]);
    env.SIGNAL = "SIGINT";
    assert.match(
      (await gepa(["apply", "run", "--candidate", "c1"])).stderr,
      /Wrote c1 into seed\.txt and other\.txt/,
    );
    assert.deepEqual(changed(), [true, true]);
  });
});
