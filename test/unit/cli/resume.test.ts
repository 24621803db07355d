import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { HAS_RULE, MANY_ROWS, SEED_FLAGS, useProjects } from "../../support/cli";
import { temporaryFolder } from "../../support/editor/folders";
import { IMPROVED, LEARNED_RULE, SEED } from "../../support/parcels";
import { until } from "../../support/until";

const RUN = ["--run-dir", "run", "--concurrency", "1"];
const JOURNAL = "run/journal.jsonl";

describe("a run that is cut short", () => {
  const project = useProjects();
  /** A run that hangs at a call, with the way to end it. */
  const hangingAt = async (call: number, flags = MANY_ROWS, files = {}) => {
    const made = await project(files, { cost: 0.001 });
    const { model, optimize, jsonOf } = made;
    model.options.reply = () => (model.requests.length === call ? { hang: true } : undefined);
    const child = optimize([...flags, ...RUN]);
    await until(() => assert.equal(model.hanging.size, 1));
    const end = async (signal: NodeJS.Signals = "SIGKILL") => (child.kill(signal), await child);
    return {
      ...made,
      end,
      resume: (...more: string[]) => jsonOf(["resume", "run", "--base-url", model.url, ...more]),
    };
  };

  for (const [signal, call] of [
    ["SIGKILL", 30],
    ["SIGKILL", 70],
    ["SIGINT", 30],
  ] as const) {
    it(`by ${signal} at call ${call} goes on to the same result, and pays again only for that call`, async () => {
      const healthy = await project({}, { cost: 0.001 });
      const whole = await healthy.json([...MANY_ROWS, ...RUN]);
      const { end, resume, model, folder } = await hangingAt(call);
      await end(signal);
      appendFileSync(join(folder, JOURNAL), '{"at":1,"event":{"ty');
      const { best, verdict, usage, exitCode } = await resume();
      assert.deepEqual([exitCode, best, verdict], [0, whole.best, whole.verdict]);
      assert.deepEqual(
        [model.requests.length, usage.inputTokens],
        [healthy.model.requests.length + 1, whole.usage.inputTokens],
      );
    });
  }

  it("can be shown while it runs, and can't be resumed by a second process", async () => {
    const { resume, jsonOf, end, model } = await hangingAt(70);
    assert.equal((await jsonOf(["show", "run"])).running, true);
    assert.match((await resume()).error, /going on in another window or terminal/);
    await end();
    const { running, stopReason, usage } = await jsonOf(["show", "run"]);
    assert.deepEqual(
      [running, stopReason, usage.evaluatorCalls + usage.byRole.reflection.calls, model.requests.length],
      [false, "interrupted", 70 + model.preflights.length, 70],
    );
  });

  it("names what has changed since, and mixes no scores", async () => {
    const flags = [...SEED_FLAGS, "--dataset", "few.csv", "--evaluator", "sh score.sh calls.log"];
    const { end, resume, write, read } = await hangingAt(1, flags, {
      "score.sh": `echo >> "$1"; ${HAS_RULE}`,
    });
    await end();
    const journal = read(JOURNAL);
    const changes = [
      ["score.sh", "echo 1", /began: score\.sh\./],
      ["few.csv", read("few.csv").replace("lamp", "vase"), /began: the rows of few\.csv\./],
      ["seed.txt", "Other.", /began: the seed\..*--keep-seed/],
    ] as const;
    for (const [file, text, message] of changes) {
      const before = read(file);
      write(file, text);
      const { error, exitCode } = await resume();
      assert.deepEqual([exitCode, message.test(error), read(JOURNAL)], [2, true, journal], error);
      if (file !== "seed.txt") write(file, before);
    }
    assert.match((await resume("--keep-seed")).best.text, /The depot opens at six/);
  });

  it("refuses another task model, and needs its --base-url again", async () => {
    const { end, resume, jsonOf } = await hangingAt(30);
    await end();
    assert.match((await resume("--task-model", "other")).error, /began: the task model/);
    assert.match((await jsonOf(["resume", "run"])).error, /Give it again: a saved run never chooses/);
  });

  it("by another user chooses no command and no outside file, and its journal holds neither", async () => {
    const command = `TOKEN=hush; ${HAS_RULE}`;
    const { end, resume, env, read } = await hangingAt(1, [...SEED_FLAGS, "--evaluator", command]);
    await end();
    assert.doesNotMatch(read(JOURNAL), /hush|127\.0\.0\.1/);
    env.XDG_STATE_HOME = temporaryFolder();
    assert.match((await resume()).error, /can't choose a command.*Give its flags again/);
    const flags = [...SEED_FLAGS, "--evaluator", command, "--reflection-model", "reflect"];
    assert.match((await resume(...flags, "--task-model", "other")).error, /began: the task model/);
    assert.equal((await resume(...flags, "--task-model", "task")).status, "finished");

    const plain = await hangingAt(30);
    await plain.end();
    plain.env.XDG_STATE_HOME = temporaryFolder();
    const journal = plain.read(JOURNAL);
    plain.write(JOURNAL, journal.replace('"dataset":"many.json"', '"dataset":"../many.json"'));
    assert.match((await plain.resume()).error, /a file outside this folder/);
    plain.write(JOURNAL, journal);
    assert.equal((await plain.resume()).status, "finished");
  });

  it("is left as it is where a line is damaged", async () => {
    const { end, resume, read, write } = await hangingAt(30);
    await end();
    write(JOURNAL, read(JOURNAL).replace('"rowUsed"', '"rowUs'));
    const damaged = read(JOURNAL);
    assert.match((await resume()).error, /line \d+: this line of the run is damaged/);
    assert.equal(read(JOURNAL), damaged);
  });

  const outages = {
    "an empty account": { status: 429, error: { type: "insufficient_quota", message: "Pay up" } },
    "a lasting outage": { status: 503, error: { message: "Down" }, headers: { "retry-after": "0" } },
  };
  for (const [cause, failure] of Object.entries(outages)) {
    it(`by ${cause} pauses, with no score lowered`, async () => {
      const { json, jsonOf, model } = await project();
      model.options.reply = () => (model.requests.length > 30 ? failure : undefined);
      const { status, stopReason, usage, exitCode, stderr } = await json([...MANY_ROWS, ...RUN]);
      assert.deepEqual([status, stopReason, usage.failedCalls, exitCode], ["stopped", "outage", 0, 1]);
      assert.match(stderr, /gepa resume run --base-url http\S* --json\nPaused: The (task|reflection) model/);
      model.options.reply = undefined;
      assert.equal((await jsonOf(["resume", "run", "--base-url", model.url])).verdict.status, "confirmed");
    });
  }

  it("by a disk that takes no more pauses, and goes on when there is room", async () => {
    const { folder, env, cli, model, jsonOf } = await project();
    const models = ["--base-url", model.url, "--task-model", "task", "--reflection-model", "reflect"];
    const limited = ["-c", 'trap "" XFSZ; ulimit -f 24; exec "$@"', "sh", process.execPath, cli];
    const { stdout } = await execa(
      "sh",
      [...limited, "optimize", ...MANY_ROWS, ...RUN, ...models, "--json"],
      { cwd: folder, env, reject: false },
    );
    assert.match(JSON.parse(stdout).verdict.sentence, /^Paused: The run can't be saved in run: EFBIG/);
    assert.equal((await jsonOf(["resume", "run", "--base-url", model.url])).verdict.status, "confirmed");
  });

  it("by its budget goes on only with more", async () => {
    const { json, jsonOf, model } = await project();
    model.options.reply = ({ model }) =>
      model === "reflect" ? `<proposal>${SEED}Hurry.</proposal>` : undefined;
    await json([...MANY_ROWS, ...RUN, "--max-iterations", "1"]);
    model.options.reply = undefined;
    const { length } = model.requests;
    assert.match(
      (await jsonOf(["resume", "run", "--report", "many.json"])).error,
      /one of the run's own inputs/,
    );
    assert.match(
      (await jsonOf(["resume", "run", "--set", "budget.maxCalls=900"])).error,
      /no limit through --set/,
    );
    assert.deepEqual(
      [(await jsonOf(["resume", "run"])).verdict.status, model.requests.length],
      ["no-change", length],
    );
    const { best, verdict } = await jsonOf([
      "resume",
      "run",
      "--base-url",
      model.url,
      "--max-iterations",
      "3",
    ]);
    assert.deepEqual([verdict.status, best.text.includes(LEARNED_RULE)], ["confirmed", true]);
  });

  it("skips a reflection that times out, and says why", async () => {
    const { json, model, requestsTo } = await project();
    model.options.reply = ({ model }) =>
      model !== "reflect"
        ? undefined
        : requestsTo("reflect").length <= 2
          ? { hang: true }
          : `<proposal>${IMPROVED}</proposal>`;
    const { stderr, verdict } = await json([
      ...MANY_ROWS,
      ...RUN,
      "--set",
      "reflectionModel.timeoutSeconds=1",
    ]);
    assert.match(stderr, /Iteration 1: skipped\. The reflection model .* silent for 1 seconds/);
    assert.equal(verdict.status, "confirmed");
  });
});
