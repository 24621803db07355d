import assert from "node:assert/strict";
import { SpeedEvaluator } from "../../../src/evaluators/speedEvaluator";
import { NO_ROW } from "../../../src/record/row";
import { fakeContext } from "../../support/callContext";
import { temporaryFolder } from "../../support/editor/folders";

const SEED = "echo total; echo 8128";

function evaluate(script: string, seed = SEED) {
  const command = {
    command: 'sh "$GEPA_CANDIDATE_FILE"',
    folder: temporaryFolder(),
    env: { PATH: process.env.PATH },
    timeoutSeconds: 600,
    extension: ".sh",
  };
  return new SpeedEvaluator(command, { script: seed }).evaluate({ script }, NO_ROW, fakeContext());
}

describe("SpeedEvaluator", () => {
  it("scores the same output by the seed's time over the candidate's", async () => {
    const outcome = await evaluate(`sleep 0.1; ${SEED}`, `sleep 0.4; ${SEED}`);
    assert.equal(outcome.status, "scored");
    const [own, seed] = outcome.diagnostics.feedback.match(/\d+\.\d+/g)!.map(Number);
    assert.ok(own >= 0.1 && seed >= 0.4);
    assert.ok(Math.abs((outcome.score * own) / seed - 1) < 0.01);
  });

  for (const [script, why] of [
    ["echo total; echo 7", /^Line 2 of the output is not the original's: "7"$/],
    [`${SEED}; echo more`, /^Line 3 of the output is not the original's: "more"$/],
    ["echo total", /^The output ends after 1 of the original's 2 lines\.$/],
    ["echo broken >&2; exit 3", /^The command exited with code 3\. It printed: broken$/],
    ["sleep 500", /^The command was still running after \d+ s\.$/],
  ] as const)
    it(`gives 0 to "${script}", and says why without the right output`, async () => {
      const outcome = await evaluate(script);
      assert.equal(outcome.status, "scored");
      assert.equal(outcome.score, 0);
      assert.match(Object.values(outcome.diagnostics).join(), why);
    });

  for (const [seed, why] of [
    ["exit 2", /unchanged program fails\. The command exited with code 2/],
    ["true", /prints nothing/],
    ["echo $$", /Two runs of the unchanged program differ/],
  ] as const)
    it(`can't score against the seed "${seed}"`, () => assert.rejects(evaluate(seed, seed), why));
});
