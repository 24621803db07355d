import assert from "node:assert/strict";
import { MANY_ROWS, parcelRows, proposing, useProjects } from "../../support/cli";
import { LONG_PROMPT, shortening } from "../../support/longPrompt";
import { LEARNED_RULE } from "../../support/parcels";

const SHORTER = [...MANY_ROWS, "--goal", "shorter"];
const SHORTEST = `${LEARNED_RULE}\n`;

describe("gepa optimize --goal shorter", () => {
  const project = useProjects();
  const withRows = (count: number, reply = shortening as ReturnType<typeof proposing>) =>
    project({ "seed.txt": LONG_PROMPT, "many.json": parcelRows(count) }, { reply });

  it("cuts a perfect prompt to what matters, shows it no worse, and says what that saves", async () => {
    const { json } = await withRows(200);
    const run = await json([...SHORTER, "--max-calls", "600", "--require-confirmed", "--stage"]);
    const saved = LONG_PROMPT.length - SHORTEST.length;
    assert.equal(run.best!.text, SHORTEST);
    assert.equal(run.verdict.status, "no-worse");
    assert.equal(run.verdict.rows, 60);
    assert.equal(run.verdict.saving!.tokensPerThousandCalls, 1000 * saved);
    assert.equal(run.verdict.saving!.dollarsPerThousandCalls, saved / 1000);
    assert.match(
      run.verdict.sentence,
      /^No worse: 0 points \(90% interval −4\.9 to \+4\.9\) on 60 rows the search never saw\. That rules out a loss of 5 points, the margin\. It is 95% shorter: 26 characters, down from 618\. For each thousand calls it saves 592,000 tokens and \$0\.59\./,
    );
    assert.equal(run.exitCode, 0);
    assert.match(run.stderr, /Staged for review in/);
  });

  it("can't tell on too few rows, says so early, and still hands over the shorter text", async () => {
    const { json } = await withRows(120);
    const run = await json([...SHORTER, "--max-calls", "300", "--require-confirmed", "--stage"]);
    assert.equal(run.verdict.status, "unconfirmed");
    assert.deepEqual([run.verdict.rows, run.verdict.broken], [36, 0]);
    assert.match(
      run.stderr,
      /Warning: .* takes 59 examples kept aside at least, and the verdict can use 36\./,
    );
    assert.match(run.verdict.sentence, /^Can't tell: .* That does not rule out a loss of 5 points/);
    assert.ok(run.best!.text.length < LONG_PROMPT.length / 2);
    assert.equal(run.exitCode, 3);
    assert.doesNotMatch(run.stderr, /Staged/);
  });

  it("tests against the margin that it is given", async () => {
    const { json } = await withRows(120);
    const { verdict } = await json([...SHORTER, "--max-calls", "300", "--margin", "0.1"]);
    assert.deepEqual([verdict.status, verdict.margin], ["no-worse", 0.1]);
  });

  it("keeps the seed where every cut loses, and pays nothing for a text that is no shorter", async () => {
    const edit = (parent: string, count: number) => (count === 1 ? `${parent} More.` : `Sort ${count}.`);
    const { json, requestsTo } = await withRows(120, proposing(edit));
    const run = await json([...SHORTER, "--max-calls", "600"]);
    assert.deepEqual([run.verdict.status, run.stopReason], ["no-change", "shortest"]);
    assert.equal(run.best!.text, LONG_PROMPT);
    assert.match(run.verdict.sentence, /^No change: no shorter text kept up with the seed/);
    assert.ok(!requestsTo("task").some(({ messages }) => messages[0].content.includes("More.")));
  });

  it("refuses a margin in points, and an empty prompt, before it spends", async () => {
    const { optimize, model, write } = await withRows(60);
    const inPoints = await optimize([...SHORTER, "--margin", "5"]);
    assert.match(inPoints.stderr, /A margin of 5 points is 0\.05/);
    write("seed.txt", "");
    const empty = await optimize([...SHORTER, "--objective", "Sort parcels"]);
    assert.match(empty.stderr, /no text to shorten/);
    assert.deepEqual([inPoints.exitCode, empty.exitCode, model.requests.length], [2, 2, 0]);
  });
});
