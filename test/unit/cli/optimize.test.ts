import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Journal } from "../../../src/runs/journal";
import { FEW_ROWS, HAS_RULE, MANY_ROWS, parcelRows, SEED_FLAGS, useProjects } from "../../support/cli";
import { IMPROVED, LEARNED_RULE, ROWS, SEED } from "../../support/parcels";
import type { ScriptOptions } from "../../support/scriptedModel";

describe("gepa optimize", () => {
  const project = useProjects();
  const once = ["--evaluator", HAS_RULE, "--max-iterations", "1"];

  it("takes the flags and the evaluator protocol of the tool that it replaces", async () => {
    const { optimize, read, requestsTo } = await project({ "val.json": parcelRows(2) });
    const log = `printf '%s|%s|%s\\n' "$GEPA_ITERATION" "$GEPA_EXAMPLE" "\${#GEPA_CANDIDATE}" >> calls.log`;
    const evaluator = `${log}; echo "{\\"score\\": $(${HAS_RULE}), \\"diagnostics\\": {\\"Error\\": \\"Too slow\\"}}"`;
    const { exitCode, stdout, stderr } = await optimize([
      ...[...SEED_FLAGS, "--objective", "Route parcels", "--background", "Planes are dear"],
      ...["--evaluator", evaluator, "--dataset", "few.csv", "--valset", "val.json"],
      ...["--max-calls", "24", "--output", "out/best.txt", "--engine", "openai", "-v"],
    ]);
    assert.deepEqual([exitCode, stdout], [0, ""], stderr);
    assert.ok(read("out/best.txt").includes(LEARNED_RULE));
    assert.equal(read("seed.txt"), SEED);
    const request = requestsTo("reflect")[0].messages[0].content;
    for (const text of ["Route parcels", "Planes are dear", "Too slow"])
      assert.ok(request.includes(text), text);
    assert.ok(stderr.includes(request));
    const calls = read("calls.log").trim().split("\n");
    assert.match(calls[0], new RegExp(`^0\\|\\{"input":.*\\}\\|${SEED.length}$`));
    assert.ok(calls.length <= 24);
  });

  it("runs a named task with flags laid over it, and saves the run", async () => {
    const { json, folder } = await project({
      ".vscode/settings.json": {
        "gepa.tasks": {
          parcels: { target: "seed.txt", dataset: "few.csv", evaluator: "exact", budget: { maxCalls: 90 } },
        },
        "gepa.evaluators": { exact: { type: "checks", checks: [{ type: "equals" }] } },
      },
    });
    const result = await json(["--task", "parcels", "--max-iterations", "3", "--run-dir", "run"]);
    assert.deepEqual([result.exitCode, result.status, result.usage.cost], [0, "finished", null]);
    assert.deepEqual(result.best?.components, { prompt: result.best?.text });
    const { journal, state } = await Journal.load(join(folder, "run"));
    assert.equal(journal.header.task, "parcels");
    assert.deepEqual(state.setup?.limits, { maxCalls: 90, maxIterations: 3 });
    assert.equal(state.usage.evaluatorCalls, result.usage.evaluatorCalls);
  });

  it("reads the seed from standard input, and prints only the best text", async () => {
    const { optimize } = await project();
    const { stdout, exitCode } = await optimize(["--seed", "-", ...once], SEED);
    assert.deepEqual([exitCode, stdout], [0, IMPROVED]);
  });

  it("keeps a seed's CRLF line endings", async () => {
    const { optimize, read } = await project({ "seed.txt": SEED.replaceAll("\n", "\r\n") });
    await optimize([...SEED_FLAGS, ...once, "--output", "best.txt"]);
    assert.equal(read("best.txt"), IMPROVED.replaceAll("\n", "\r\n"));
  });

  it("drafts a seed from the objective", async () => {
    const { json } = await project();
    const { best, usage } = await json(["--objective", "Route parcels", ...once]);
    assert.deepEqual([best?.text, usage.reflections], [IMPROVED, 2]);
  });

  it("repeats a run exactly from its random seed", async () => {
    const run = async () => {
      const { json, model } = await project();
      const { best, verdict, usage } = await json([...MANY_ROWS, "--concurrency", "1", "--random-seed", "7"]);
      return { best, verdict, usage, requests: model.requests.map(({ messages }) => messages) };
    };
    const first = await run();
    assert.ok(first.usage.reflections > 0);
    assert.deepEqual(await run(), first);
  });

  it("prints its help, and rows as they were read", async () => {
    const { gepa } = await project();
    const help = await gepa(["optimize", "-h"]);
    assert.equal(help.exitCode, 0);
    assert.match(help.stdout, /--max-calls/);
    assert.deepEqual(JSON.parse((await gepa(["rows", "few.csv"])).stdout), ROWS);
  });

  const faults: [name: string, args: string[], exitCode: number, error: RegExp, script?: ScriptOptions][] = [
    ["a wrong flag", [...FEW_ROWS, "--max-calls", "0"], 2, /--max-calls.*from 1 up/],
    ["an unknown task", ["--task", "nothing"], 2, /no task "nothing"/],
    ["no seed and no objective", ["--evaluator", "echo 1"], 2, /objective is needed/],
    [
      "a missing command",
      [...SEED_FLAGS, "--evaluator", "./absent.sh"],
      2,
      /evaluator.*absent\.sh was not found/,
    ],
    ["a missing validator", [...FEW_ROWS, "--validator", "./absent.sh"], 2, /validator's command can't run/],
    ["a bad row", [...FEW_ROWS, "--dataset", "bad.csv"], 2, /^bad\.csv, line 3/],
    [
      "an output that is the seed",
      [...FEW_ROWS, "--output", "./seed.txt"],
      2,
      /own inputs, which are never edited/,
    ],
    [
      "a refused key",
      [...FEW_ROWS, "--api-key-env", "PARCEL_KEY"],
      1,
      /task model.*refused the key/,
      { key: "right" },
    ],
    ["an endpoint that is down", FEW_ROWS, 1, /task model.*127\.0\.0\.1/, { down: true }],
  ];
  for (const [name, args, exitCode, error, script] of faults) {
    it(`ends with one failed result on ${name}, before any spending`, async () => {
      const { json, model, folder, env } = await project(
        { "bad.csv": "input,expected\na,air\nb,road,c\n" },
        script,
      );
      env.PARCEL_KEY = "a-wrong-key";
      const result = await json(args);
      assert.deepEqual([result.exitCode, result.status, result.best], [exitCode, "failed", null]);
      assert.match(result.error ?? "", error);
      assert.doesNotMatch(result.stderr, /a-wrong-key/);
      assert.deepEqual(model.requests, []);
      assert.ok(!existsSync(join(folder, ".gepa")));
    });
  }

  it("fails with the real error when every reflection is refused, and writes no output", async () => {
    const refusal = { status: 401, error: { message: "Not for you." } };
    const { json, folder } = await project(
      {},
      { reply: ({ model }) => (model === "reflect" ? refusal : undefined) },
    );
    const { exitCode, stopReason, verdict } = await json([...FEW_ROWS, "--output", "best.txt"]);
    assert.deepEqual([exitCode, stopReason], [1, "error"]);
    assert.match(verdict.sentence, /^Failed: The reflection model.*Not for you/);
    assert.ok(!existsSync(join(folder, "best.txt")));
  });
});
