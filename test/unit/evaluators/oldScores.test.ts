import assert from "node:assert/strict";
import type { Check } from "../../../src/datasets/checkSchema";
import { CombinedEvaluator } from "../../../src/evaluators/combinedEvaluator";
import { CommandEvaluator } from "../../../src/evaluators/commandEvaluator";
import { CriticScorer } from "../../../src/evaluators/critic";
import type { Scored, Scorer } from "../../../src/evaluators/scorer";
import { scorerOf } from "../../support/checks";

const ROW = { id: "row", value: { expected: "5" } };
const checks = async (check: Check) => {
  const scorer = scorerOf([check]);
  await scorer.checkRows([ROW]);
  return scorer;
};
const together = (scorers: Record<string, Scorer>) =>
  new CombinedEvaluator(
    Object.entries(scorers).map(([name, scorer]) => ({ name, scorer, weight: 1, judgesOutput: true })),
    undefined,
  );
const stands = (scorers: Record<string, Scorer>, saved: Partial<Scored>) =>
  together(scorers).stillGives(ROW, { status: "scored", score: 1, diagnostics: {}, ...saved });

describe("a score from earlier rules", () => {
  const [command, tests] = [{}, { copies: {} }].map((options) => new CommandEvaluator(options as never));
  const critic = new CriticScorer(undefined as never, { rubric: "Warm." });

  it("is in doubt only where a rule that the task uses has changed", async () => {
    assert.deepEqual(together({ command, checks: await checks({ type: "equals" }) }).revisions, []);
    assert.deepEqual(together({ tests, critic, checks: await checks({ type: "number" }) }).revisions, [
      "critic.2",
      "number.2",
      "tests.2",
    ]);
  });

  it("stands if the saved output scores the same today", async () => {
    const number = await checks({ type: "number" });
    assert.equal(await stands({ number }, { output: "It is 5." }), true);
    assert.equal(await stands({ number }, { output: "Score: 1/5" }), false);
    assert.equal(await stands({ number }, { output: `${"x".repeat(20_000)} 5` }), false);
    const objectives = { number: 1, command: 0 };
    assert.equal(await stands({ number, command }, { output: "5", score: 0.5, objectives }), true);
  });

  it("is judged by its saved tool calls too", async () => {
    const tool = await checks({ type: "toolCall", value: { name: "find", arguments: { a: 1 } } });
    assert.equal(await stands({ tool }, { output: 'Well.\nCalls find({\n"a": 1})' }), true);
    assert.equal(await stands({ tool }, { output: 'Calls find({"a": 1})\nCalls refund({})' }), false);
  });

  it("never stands if a critic gave it, whose reply was not saved", async () =>
    assert.equal(await stands({ critic }, { output: "5" }), false));

  it("stands for a test run, unless subtests may change it", async () => {
    const of = (printed: string, score: number) =>
      stands({ tests }, { score, diagnostics: { tests: printed } });
    assert.equal(await stands({ tests }, { score: 0.3 }), true);
    assert.equal(await of("Tests: 1 failed, 3 passed, 4 total", 0.75), true);
    assert.equal(await of("--- FAIL: TestA (0s)\n    --- PASS: TestA/a (0s)", 0), false);
    assert.equal(await of("Ran 1 test in 0.1s\n\nFAILED (failures=3)", 0), false);
  });
});
