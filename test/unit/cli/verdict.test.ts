import assert from "node:assert/strict";
import type { JsonResult } from "../../../src/reports/result";
import { sealedRowsOf } from "../../../src/reports/sealedRows";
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
import { chunk, type Scripted } from "../../support/scriptedModel";
import { until } from "../../support/until";

const FAILURE = { status: 400, error: { message: "The request was filtered." } };
const OUTAGE = { status: 503, error: { message: "Down." }, headers: { "retry-after": "0" } };

describe("gepa optimize: the verdict", () => {
  const project = useProjects();

  /** A project whose model answers some sealed rows in its own way. `slow` counts those that the seed gets right. */
  async function withSealed(reply: (row: { isFinalist: boolean; slow: number }) => Scripted | undefined) {
    const made = await project();
    const sealed = await made.sealedInputs();
    const slow = sealed.filter((input) => input.includes("slow"));
    made.model.options.reply = (request) =>
      sealed.includes(inputOf(request))
        ? reply({
            isFinalist: request.messages[0].content.includes(LEARNED_RULE),
            slow: slow.indexOf(inputOf(request)) + 1,
          })
        : undefined;
    return made;
  }

  it("confirms a real gain, and shows no sealed row to reflection or the terminal", async () => {
    const { json, requestsTo, sealedInputs, model } = await project();
    const result = await json([...MANY_ROWS, "--verbose", "--require-confirmed"]);
    const { status, gain, rows, fixed, broken, interval, sentence } = result.verdict;
    assert.deepEqual([result.exitCode, status, gain, rows, fixed, broken], [0, "confirmed", 0.5, 18, 9, 0]);
    assert.ok(interval![0] > 0);
    assert.ok(result.stderr.endsWith(`${sentence}\n`));

    const sealed = await sealedInputs();
    const told = JSON.stringify([result, requestsTo("reflect")]);
    assert.match(inputOf(requestsTo("reflect")[0]), /#\d+#/);
    assert.match(result.stderr, /To task, as user ---\n.*#\d+#/);
    for (const input of sealed) assert.ok(!told.includes(/#\d+#/.exec(input)![0]), input);
    const isSealed = model.requests.map((request) => sealed.includes(inputOf(request)));
    assert.deepEqual(isSealed.slice(isSealed.indexOf(true)), Array<boolean>(36).fill(true));
  });

  it("tests no finalist twice, and the next one at a quarter of the level", async () => {
    const rows = parcelRows(60).map((row) => ({ ...row, checked: row.expected }));
    const { json, model, sealedInputs } = await project({ "many.json": rows });
    const sealed = await sealedInputs();
    const first = await json(MANY_ROWS);
    model.requests.length = 0;
    const { verdict: again } = await json(MANY_ROWS);
    assert.deepEqual([again.repeated, again.attempt, again.interval], [true, 1, first.verdict.interval]);
    assert.ok(!model.requests.some((request) => sealed.includes(inputOf(request))));

    const { verdict: otherAnswers } = await json([...MANY_ROWS, "--expected-column", "checked"]);
    assert.deepEqual([otherAnswers.repeated, otherAnswers.attempt], [undefined, 2]);
    assert.match(otherAnswers.sentence, /try 2 .* tested at 1\.25% and not 5%/);

    model.options.reply = proposing((parent) => `${parent}\nMind: ${LEARNED_RULE}`);
    assert.match((await json(MANY_ROWS)).verdict.sentence, /try 3 .* tested at 0\.556%/);
  });

  it("tests again, on more rows, a finalist that a small budget left open", async () => {
    const { json, jsonOf, model } = await project();
    const { verdict: open } = await json([...MANY_ROWS, "--max-calls", "28", "--run-dir", "run"]);
    assert.deepEqual([open.status, open.rows + open.untestedRows!], ["unconfirmed", 18]);
    assert.match(open.sentence, /A larger budget would test it on up to \d+ more rows/);
    const { verdict } = await jsonOf(["resume", "run", "--base-url", model.url, "--max-calls", "300"]);
    assert.deepEqual([verdict.status, verdict.rows, verdict.attempt], ["confirmed", 18, 2]);
  });

  const losses: [status: string, answer: string][] = [
    ["worse", "sea"],
    ["unconfirmed", "road"],
  ];
  for (const [status, answer] of losses) {
    it(`hands over the seed when a finalist that did not lead is ${status}`, async () => {
      const { json, read } = await withSealed(({ isFinalist }) => (isFinalist ? answer : undefined));
      const result = await json([...MANY_ROWS, "--output", "best.txt", "--require-confirmed"]);
      assert.deepEqual([result.exitCode, result.verdict.status], [3, status]);
      assert.deepEqual([read("best.txt"), result.best?.text], [SEED, SEED]);
      assert.ok(result.finalist?.text.includes(LEARNED_RULE));
    });
  }

  type Expected = Pick<JsonResult["verdict"], "status" | "broken" | "leftOut" | "obstacle">;
  const failures: [name: string, Parameters<typeof withSealed>[0], Expected][] = [
    [
      "gives a one-sided failure the lowest score",
      ({ isFinalist, slow }) => (isFinalist && slow === 1 ? FAILURE : undefined),
      { status: "confirmed", broken: 1, leftOut: 0, obstacle: undefined },
    ],
    [
      "leaves out a two-sided failure",
      ({ slow }) => (slow === 1 ? FAILURE : undefined),
      { status: "confirmed", broken: 0, leftOut: 1, obstacle: undefined },
    ],
    [
      "counts an outage against the side on which alone it recurs",
      ({ isFinalist, slow }) => (isFinalist && slow === 1 ? OUTAGE : undefined),
      { status: "confirmed", broken: 1, leftOut: 0, obstacle: undefined },
    ],
    [
      "leaves out an outage on both sides",
      ({ slow }) => (slow === 1 ? OUTAGE : undefined),
      { status: "confirmed", broken: 0, leftOut: 1, obstacle: undefined },
    ],
    [
      "confirms nothing with over a tenth left out",
      ({ slow }) => (slow === 1 || slow === 2 ? FAILURE : undefined),
      { status: "unconfirmed", broken: 0, leftOut: 2, obstacle: "failures" },
    ],
  ];
  for (const [name, reply, expected] of failures) {
    it(name, async () => {
      const { json } = await withSealed(reply);
      const { verdict, runDir } = await json(MANY_ROWS);
      const { status, broken, leftOut, obstacle } = verdict;
      assert.deepEqual({ status, broken, leftOut, obstacle }, expected);
      const changes = sealedRowsOf((await Journal.load(runDir)).state).map(({ change }) => change);
      const count = (wanted: string) => changes.filter((change) => change === wanted).length;
      assert.deepEqual([count("broken"), count("not scored")], [broken, leftOut]);
    });
  }

  it("stops when the context cuts a sealed row's prompt", async () => {
    const made = await project({ "seed.txt": `${SEED}${"Mind the step. ".repeat(400)}\n` });
    const sealed = await made.sealedInputs();
    const cut = {
      chunks: [chunk({ content: "air" }, "stop"), { choices: [], usage: { prompt_tokens: 300 } }],
    };
    made.model.options.reply = (request) =>
      sealed.some((input) => inputOf(request).startsWith(input)) ? cut : undefined;
    const { status, error } = await made.json(MANY_ROWS);
    assert.equal(status, "failed");
    assert.match(error!, /^The task model \(task\) read only 300 tokens/);
  });

  it("pauses at an outage that lasts, without the service's words, which may quote a sealed row", async () => {
    const { json } = await withSealed(() => OUTAGE);
    const { verdict, stopReason } = await json(MANY_ROWS);
    assert.deepEqual([verdict.status, stopReason, verdict.gain], ["unconfirmed", "outage", null]);
    assert.match(verdict.sentence, /^Paused: The task model \(task\) gave no answer/);
    assert.doesNotMatch(verdict.sentence, /Down/);
  });

  it("confirms nothing when interrupted, and counts the try", async () => {
    const { optimize, json, model } = await withSealed(({ slow }) =>
      slow === 9 ? { hang: true } : undefined,
    );
    const child = optimize([...MANY_ROWS, "--json"]);
    await until(() => assert.equal(model.hanging.size, 2));
    child.kill("SIGINT");
    const { exitCode, stdout } = await child;
    const { status, stopReason, verdict, best } = JSON.parse(stdout) as JsonResult;
    assert.deepEqual([exitCode, status, stopReason], [130, "stopped", "user"]);
    assert.deepEqual([verdict.status, verdict.obstacle, verdict.gain], ["unconfirmed", "interrupted", null]);
    assert.ok(best?.text.includes(LEARNED_RULE));

    model.options.reply = undefined;
    assert.equal((await json(MANY_ROWS)).verdict.attempt, 2);
  });

  const ownInputs: [name: string, args: string[]][] = [
    ["multi-task rows", [...FEW_ROWS, "--mode", "multi-task"]],
    ["no rows", [...SEED_FLAGS, "--evaluator", HAS_RULE, "--max-iterations", "1"]],
  ];
  for (const [name, args] of ownInputs) {
    it(`limits a verdict on ${name} to those inputs`, async () => {
      const { json } = await project();
      assert.match((await json(args)).verdict.sentence, /^Better, on these inputs only/);
    });
  }

  it("confirms nothing with too few rows to seal, and says so before and after", async () => {
    const { json } = await project();
    const { verdict, stderr, exitCode } = await json(FEW_ROWS);
    assert.deepEqual([exitCode, verdict.status, verdict.gain], [0, "unconfirmed", 0.5]);
    assert.match(stderr, /Warning: No example is kept aside[^]*Iteration 1[^]*too few rows to seal/);
  });

  it("warns early that the rows can prove little, and goes on", async () => {
    const { json } = await project({ "many.json": parcelRows(20) });
    const { stderr, exitCode } = await json(MANY_ROWS);
    assert.equal(exitCode, 0);
    assert.match(
      stderr,
      /Warning: Even a perfect version.*5 of 6 examples kept aside.*Add new examples[^]*Iteration 1/,
    );
  });
});
