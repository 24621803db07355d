import assert from "node:assert/strict";
import { HttpEvaluator } from "../../../src/evaluators/httpEvaluator";
import { WorkerEvaluator } from "../../../src/evaluators/worker";
import { Outage } from "../../../src/problem";
import type { Outcome } from "../../../src/record/events";
import { fakeContext } from "../../support/callContext";
import { temporaryFolder } from "../../support/editor/folders";
import { assertEnds } from "../../support/processes";
import { useServers, type Response } from "../../support/server";

const ROW = { id: "row", value: { input: `it's 6" wide\n& 50% off, $5` } };
const gist = (outcome: Outcome) => (outcome.status === "scored" ? outcome.score : outcome.error);

describe("a worker", () => {
  /** It runs each candidate as code. */
  const SCRIPT = `let calls = 0;
    const reply = (result) => console.log(JSON.stringify(result));
    require("node:readline").createInterface(process.stdin).on("line", (line) => {
      const call = JSON.parse(line);
      calls++;
      eval(call.candidate);
    });`;
  let worker: WorkerEvaluator;
  const start = (timeoutSeconds = 20) => {
    const folder = temporaryFolder({ "worker.cjs": SCRIPT });
    worker = new WorkerEvaluator({
      command: "node worker.cjs",
      folder,
      env: process.env,
      timeoutSeconds,
      extension: "",
    });
  };
  const run = (prompt: string, context = fakeContext()) => worker.evaluate({ prompt }, ROW, context);
  beforeEach(() => start());
  afterEach(() => worker.close());

  it("stays alive, gets the exact text, and may log before its result", async () => {
    await run("reply({ score: 0 })");
    const code = `/*${"é".repeat(200_000)}*/ console.log(3); reply({ level: 1, error: "x" }); reply({ score: calls, diagnostics: call.example })`;
    const outcome = await run(code);
    assert.deepEqual(
      [gist(outcome), outcome.diagnostics],
      [2, { stdout: '3\n{"level":1,"error":"x"}', ...ROW.value }],
    );
  });

  const faults: [string, RegExp][] = [
    ['console.error("Out of ink"); process.exit(3)', /^The worker ended \(code 3\).*Out of ink/],
    ["console.log('{\"score\": NaN}')", /It printed: \{"score": NaN\}/],
    ['reply({ error: "No GPU" })', /No GPU/],
  ];
  for (const [code, error] of faults) {
    it(`fails the row on ${code}, and scores the next`, async () => {
      assert.match(String(gist(await run(code))), error);
      assert.equal(gist(await run("reply({ score: 1 })")), 1);
    });
  }

  it("is ended when it hangs", async () => {
    start(0.2);
    assert.match(String(gist(await run(""))), /no line with a "score" within 0.2 s/);
  });

  it("is ended on Stop, and when the run ends", async () => {
    const pid = Number(gist(await run("reply({ score: process.pid })")));
    const context = fakeContext();
    const hanging = run("", context);
    setImmediate(context.stop);
    await assert.rejects(hanging, /Stopped/);
    await assertEnds(pid);
    const next = Number(gist(await run("reply({ score: process.pid })")));
    worker.close();
    await assertEnds(next);
  });
});

describe("an HTTP evaluator", () => {
  const serve = useServers();
  const evaluate = async (responses: Response[], timeoutSeconds = 20) => {
    const { url, received } = await serve(() => (responses.length > 1 ? responses.shift() : responses[0]));
    const context = fakeContext({ iteration: 2 });
    const outcome = await new HttpEvaluator({ url, key: "token", timeoutSeconds }).evaluate(
      { prompt: "Sort." },
      ROW,
      context,
    );
    return { outcome, received, context };
  };

  it("posts the candidate and the row with its token, and waits out a busy service", async () => {
    const { outcome, received, context } = await evaluate([
      [503, "Busy"],
      [200, { score: 0.5, cost: 0.01 }],
    ]);
    assert.deepEqual([gist(outcome), context.endings()], [0.5, ["released", { cost: 0.01 }]]);
    assert.equal(received[1].headers.authorization, "Bearer token");
    assert.deepEqual(received[1].body, {
      candidate: "Sort.",
      components: { prompt: "Sort." },
      example: ROW.value,
      iteration: 2,
    });
  });

  const failing: [Response, RegExp][] = [
    [[500, "Traceback"], /status 500.*Traceback/],
    [[200, "<html>"], /printed neither/],
    [[200, "x".repeat(10_000_001)], /more than 10 MB/],
  ];
  for (const [response, error] of failing)
    it(`fails the row with ${error}`, async () =>
      assert.match(String(gist((await evaluate([response])).outcome)), error));

  it("fails the row that it never answers", async () =>
    assert.match(String(gist((await evaluate([undefined], 0.05)).outcome)), /had not answered/));

  it("fails by name a row that always times out its gateway, while it scores another", async () => {
    let isDown = false;
    const { url } = await serve(({ body }) =>
      isDown || body.example === "long" ? [504, ""] : [200, { score: 1 }],
    );
    const [service, context] = [new HttpEvaluator({ url, timeoutSeconds: 20 }), fakeContext()];
    const on = (value: string) => {
      const row = { id: value, value, file: "rows.csv", line: 7 };
      return service.evaluate({ prompt: "Sort." }, row, { ...context, row });
    };
    await on("short");
    assert.match(String(gist(await on("long"))), /always fails on this row: status 504/);
    assert.match(context.warnings.at(-1)!, /never rows\.csv, line 7/);
    isDown = true;
    await assert.rejects(on("long"), Outage);
  });

  it("lowers no score for a refused token, a redirect or an outage", async () => {
    await assert.rejects(evaluate([[401, "Who?"]]), /refused the call: status 401/);
    await assert.rejects(evaluate([[307, "", { location: "/elsewhere" }]]), /status 307/);
    await assert.rejects(evaluate([[503, ""]]), Outage);
  });
});
