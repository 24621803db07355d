import assert from "node:assert/strict";
import { KEPT_CHARACTERS, readCommandOutput } from "../../../src/evaluators/commandOutput";

describe("readCommandOutput", () => {
  const pretty = JSON.stringify({ score: 0.5, diagnostics: { cases: [{ id: 1 }] } }, null, 2);
  const scored: [stdout: string, score: number, diagnostics: object][] = [
    ["0", 0, {}],
    ["-12.5\r\n\r\n", -12.5, {}],
    [".5", 0.5, {}],
    ["1E-3", 0.001, {}],
    ["\uFEFF\x1b[32m0.9\x1b[0m", 0.9, {}],
    ["loading 3 files\n0.6", 0.6, { stdout: "loading 3 files" }],
    ["50%\r100%\r0.6", 0.6, { stdout: "50%\n100%" }],
    ['{"score":0.1}\n{"score":0.2}', 0.2, { stdout: '{"score":0.1}' }],
    [`{ starting\n${pretty}`, 0.5, { stdout: "{ starting", cases: '[{"id":1}]' }],
    ['{"score":0.85,"diagnostics":{"Error":"a } b","Count":0}}', 0.85, { Error: "a } b", Count: "0" }],
    ['{"score":1,"diagnostics":"fine"}', 1, { diagnostics: "fine" }],
    ['{"score":1,"diagnostics":["a"]}', 1, { diagnostics: '["a"]' }],
    ['{"score":1,"diagnostics":null,"scores":null,"cost":null}', 1, {}],
  ];
  for (const [stdout, score, diagnostics] of scored) {
    it(`reads ${JSON.stringify(stdout).slice(0, 70)} as ${score}`, () => {
      assert.deepEqual(readCommandOutput(stdout, ""), {
        outcome: { status: "scored", score, objectives: undefined, diagnostics },
        cost: null,
      });
    });
  }

  const unusable = ["NaN", "Infinity", "1e999", "0,75", "0x10", "85%", "score: 1", "1\ndone", "[1]", ""];
  const objects = ['{"score":1e999}', '{"score":null}', '{"score":"1"}', '{"score":NaN}', '{"points":1}'];
  for (const stdout of [...unusable, ...objects, '{"score":1,"scores":{"speed":"fast"}}']) {
    it(`fails ${JSON.stringify(stdout)}, and shows it`, () => {
      const { outcome } = readCommandOutput(stdout, "");
      assert.ok(outcome.status === "failed");
      assert.match(outcome.error, /^The command/);
      assert.ok(outcome.error.endsWith(stdout), outcome.error);
    });
  }

  it("reads named objectives, the cost and standard error", () => {
    assert.deepEqual(readCommandOutput('{"score":1,"scores":{"speed":0.4},"cost":0.02}', "careful\n"), {
      outcome: { status: "scored", score: 1, objectives: { speed: 0.4 }, diagnostics: { stderr: "careful" } },
      cost: 0.02,
    });
  });

  it("counts what a command spent, even without a usable score", () => {
    const { outcome, cost } = readCommandOutput('{"score":null,"cost":0.02}', "");
    assert.deepEqual([outcome.status, cost], ["failed", 0.02]);
  });

  for (const log of ["", "starting\n"]) {
    it(`reads an indented result with hundreds of inner objects after ${JSON.stringify(log)}`, () => {
      const cases = Array.from({ length: 500 }, (_, id) => ({ id }));
      const result = JSON.stringify({ score: 0.5, diagnostics: { cases } }, null, 2);
      assert.equal(readCommandOutput(log + result, "").outcome.status, "scored");
    });
  }

  it("reads such a result after a log in JSON", () => {
    const result = JSON.stringify({ score: 0.5, diagnostics: Array(500).fill({ id: 1 }) }, null, 2);
    assert.equal(readCommandOutput(`{"level":"info"}\n${result}`, "").outcome.status, "scored");
  });

  it("keeps the head and the tail of 200 kB of diagnostics", () => {
    const { diagnostics } = readCommandOutput("1", `head${"x".repeat(200_000)}tail`).outcome;
    assert.match(diagnostics.stderr, /^headx+\n.*left out.*\nx+tail$/);
    assert.ok(diagnostics.stderr.length < KEPT_CHARACTERS + 100);
  });
});
