import assert from "node:assert/strict";
import { join } from "node:path";
import type { StopReason } from "../../../src/record/events";
import { stopSentence } from "../../../src/reports/summary";
import { Journal } from "../../../src/runs/journal";
import {
  FEW_ROWS,
  HAS_RULE,
  inputOf,
  MANY_ROWS,
  parcelRows,
  proposing,
  SEED_FLAGS,
  useProjects,
} from "../../support/cli";
import { LEARNED_RULE, SEED } from "../../support/parcels";
import { chunk, type ScriptOptions } from "../../support/scriptedModel";

const useless = () => proposing((parent, count) => `${parent}\nGate ${count} is shut.`);

describe("gepa optimize: limits and stops", () => {
  const project = useProjects();

  const stops: [StopReason, args: string[], reflections?: number, reply?: ScriptOptions["reply"]][] = [
    ["perfect", [], 1],
    ["iterations", ["--max-iterations", "2"], 2, useless()],
    ["patience", ["--patience", "3"], 3, useless()],
    ["score", ["--target-score", "0.5"], 0],
    ["time", ["--max-minutes", "1e-9"], 0],
    ["no-proposals", [], 10, proposing((parent) => parent)],
    ["budget", ["--max-calls", "50"], undefined, useless()],
  ];
  for (const [reason, args, reflections, reply] of stops) {
    it(`names "${reason}" as what ended it`, async () => {
      const { json } = await project({}, { reply });
      const { exitCode, stopReason, stderr, usage } = await json([...FEW_ROWS, ...args]);
      assert.deepEqual([exitCode, stopReason], [0, reason], stderr);
      assert.ok(stderr.includes(stopSentence(reason)));
      if (reflections !== undefined) assert.equal(usage.reflections, reflections);
    });
  }

  it("stops paying for reflections once three in a row were cut off, and says what to raise", async () => {
    const reply: ScriptOptions["reply"] = ({ model }) =>
      model === "reflect" ? { chunks: [chunk({ content: "<proposal>Sort" }, "length")] } : undefined;
    const { json } = await project({}, { reply });
    const { exitCode, stopReason, stderr, usage } = await json(FEW_ROWS);
    assert.deepEqual([exitCode, stopReason, usage.reflections], [0, "no-proposals", 3], stderr);
    assert.match(stderr, /Warning: .*raise its maxOutputTokens/);
  });

  it("counts no gain below --min-improvement", async () => {
    const { json } = await project();
    const args = [...SEED_FLAGS, "--evaluator", HAS_RULE, "--patience", "1", "--min-improvement", "2"];
    const { stopReason, usage, best } = await json(args);
    assert.deepEqual([stopReason, usage.reflections, best?.score], ["patience", 1, 1]);
  });

  for (const calls of [12, 70]) {
    it(`keeps to ${calls} calls at concurrency 8, the verdict's included`, async () => {
      const { json, requestsTo } = await project();
      const { usage, verdict, warnings } = await json([
        ...MANY_ROWS,
        "--max-calls",
        `${calls}`,
        "--concurrency",
        "8",
      ]);
      assert.ok(usage.evaluatorCalls <= calls);
      assert.equal(requestsTo("task").length, usage.evaluatorCalls);
      assert.ok(usage.reflections > 0);
      if (calls === 12) assert.match(warnings.join("\n"), /12 evaluator calls buys little.*would be enough/);
      else assert.ok(verdict.rows > 0);
    });
  }

  it("keeps to --max-cost, the verdict's included", async () => {
    const { json, model } = await project({}, { cost: 0.01 });
    const { usage, verdict, stderr } = await json([...MANY_ROWS, "--max-cost", "0.9", "--concurrency", "8"]);
    const calls = model.requests.length + model.preflights.length;
    assert.ok(calls <= 90);
    assert.equal(usage.cost, calls / 100);
    assert.ok(verdict.rows > 0, stderr);
  });

  it("keeps to --max-cost at known prices with no cap, on a listed model and beside a proxy", async () => {
    const { jsonOf, model, env, write, folder } = await project({}, { hasRealNames: true });
    const price = { input: 10, output: 100 };
    const openai = { baseUrl: model.url, prices: { task: price, "gpt-99": price } };
    write("user.json", JSON.stringify({ "gepa.providers": { openai } }));
    const proxy = `http://${env.OLLAMA_HOST}`;
    Object.assign(env, {
      GEPA_USER_SETTINGS: `${folder}/user.json`,
      OPENAI_API_KEY: "test",
      http_proxy: proxy,
    });
    const { usage, verdict, stderr } = await jsonOf([
      ...["optimize", ...MANY_ROWS, "--task-model", "openai/task", "--engine", "openai"],
      ...["--max-cost", "0.7", "--random-seed", "1"],
    ]);
    assert.match(stderr, /Reflecting with gpt-99/);
    assert.ok(usage.cost <= 0.7 && usage.reflections > 0 && verdict.rows > 0, stderr);
    assert.ok(model.requests.every((request) => !("max_tokens" in request)));
  });

  it("refuses --max-cost after one call that reports no cost", async () => {
    const { json, model } = await project();
    const { exitCode, error } = await json([...MANY_ROWS, "--max-cost", "1"]);
    assert.deepEqual([exitCode, model.preflights.length, model.requests.length], [2, 1, 0]);
    assert.match(error ?? "", /cost limit can't be kept/);
  });

  it("sizes a budget by its name, and gives a command 50 calls, or what tests all its sealed rows", async () => {
    const { json, folder } = await project();
    const callsOf = async (name: string, args: string[]) => {
      await json([...args, "--target-score", "0", "--run-dir", name]);
      return (await Journal.load(join(folder, name))).state.setup!.limits.maxCalls!;
    };
    const light = await callsOf("light", [...FEW_ROWS, "--budget", "light"]);
    const usual = await callsOf("usual", FEW_ROWS);
    const heavy = await callsOf("heavy", [...FEW_ROWS, "--budget", "heavy"]);
    assert.ok(light < usual && usual < heavy, `${light}, ${usual}, ${heavy}`);
    assert.equal(await callsOf("command", [...SEED_FLAGS, "--evaluator", "echo 0"]), 50);
    const onRows = await json([...SEED_FLAGS, "--evaluator", HAS_RULE, "--dataset", "many.json"]);
    assert.deepEqual([onRows.verdict?.status, onRows.verdict?.rows], ["confirmed", 18]);
  });
});

describe("gepa optimize: guards", () => {
  const project = useProjects();

  const guards: [args: string[], reason: RegExp][] = [
    [
      ["--validator", `[ "$(${HAS_RULE})" = 0 ] || { echo No planes.; exit 1; }`],
      /validator rejected the proposal: No planes\./,
    ],
    [["--validator", "echo Broke. >&2; exit 5"], /validator rejected the proposal: .*5[^]*Broke\./],
    [["--max-length", "67"], /112 characters, and the limit is 67/],
  ];
  for (const [args, reason] of guards) {
    it(`evaluates nothing that ${args.join(" ")} rejects, and tells the next reflection`, async () => {
      const { json, requestsTo } = await project();
      const { best, verdict } = await json([...FEW_ROWS, ...args, "--max-iterations", "2"]);
      assert.deepEqual([best?.text, verdict.status], [SEED, "no-change"]);
      assert.match(inputOf(requestsTo("reflect").at(-1)!), reason);
      assert.ok(requestsTo("task").every(({ messages }) => !messages[0].content.includes(LEARNED_RULE)));
    });
  }

  it("lets through what the validator passes", async () => {
    const { json } = await project();
    const { best } = await json([...FEW_ROWS, "--validator", 'test -s "$GEPA_CANDIDATE_FILE"']);
    assert.ok(best?.text.includes(LEARNED_RULE));
  });

  it("bars a candidate that breaks a must-pass row", async () => {
    const rows = [...parcelRows(60), { input: "An urgent battery", expected: "road", mustPass: true }];
    const { json } = await project({ "many.json": rows });
    const { best, stderr } = await json([...MANY_ROWS, "--max-iterations", "1"]);
    assert.equal(best?.text, SEED);
    assert.match(stderr, /barred: it broke the must-pass row at line \d+/);
  });
});
