import assert from "node:assert/strict";
import { HAS_RULE, inputOf, MANY_ROWS, parcelRows, SEED_FLAGS, useProjects } from "../../support/cli";
import { LEARNED_RULE, SEED } from "../../support/parcels";
import type { ScriptOptions } from "../../support/scriptedModel";
import { twoModels } from "../../support/twoModels";

const MOVE = [...MANY_ROWS, "--new-model", "small", "--max-calls", "600", "--without", "examples"];
const CHEAPLY = [...MANY_ROWS, "--search-model", "small", "--without", "examples"];

describe("a run with a second task model", () => {
  const project = useProjects();
  const withModels = (reply: ScriptOptions["reply"], seed = SEED) =>
    project(
      { "many.json": parcelRows(200), "seed.txt": seed },
      { reply, moreModels: ["small"], cost: 0.001 },
    );

  it("moves: the new text on the new model meets the old text on the old one", async () => {
    const { json, requestsTo } = await withModels(twoModels({ knowsAnyway: true }));
    const { best, verdict } = await json([...MOVE, "--set", "taskModel.temperature=0.25"]);
    assert.ok(best!.text.includes(LEARNED_RULE));
    assert.match(
      verdict.sentence,
      /^No worse: 0 points .* For each thousand calls it saves \$9\.00\. .*This is the new text on small against your prompt on task\./,
    );
    assert.deepEqual(
      [...new Set(requestsTo("task").map(({ messages }) => messages[0].content.trim()))],
      [SEED.trim()],
    );
    assert.equal(requestsTo("task").length, 60 + 1);
    assert.ok(requestsTo("small").every(({ temperature }) => temperature === 0.25));
    assert.match(requestsTo("reflect")[0].messages[0].content, /^The model "small"/);
  });

  it("tests a move even where the prompt needs no change", async () => {
    const { json } = await withModels(twoModels(), `${LEARNED_RULE}\n`);
    const { verdict, exitCode } = await json([...MOVE, "--require-confirmed"]);
    assert.deepEqual([verdict.status, verdict.rows, exitCode], ["no-worse", 60, 0]);
    assert.match(verdict.sentence, /your prompt, unchanged, on small/);
  });

  it("calls a move worse where the new model can't learn what the old one knew", async () => {
    const usual = twoModels({ knowsAnyway: true });
    const { json } = await withModels((request) => (request.model === "small" ? "road" : usual(request)));
    const { best, verdict } = await json([...MOVE, "--max-iterations", "1"]);
    assert.match(verdict.sentence, /^Worse: −50 points .* The loss is more than 5 points, the margin\./);
    assert.equal(best!.text, SEED);
  });

  it("resumes a move whose test was cut off, and pays for no call twice", async () => {
    const usual = twoModels({ knowsAnyway: true });
    let calls = 0;
    const { json, jsonOf, model, requestsTo } = await withModels((request) =>
      request.model === "task" && ++calls === 30
        ? { status: 401, error: { message: "Incorrect API key provided" } }
        : usual(request),
    );
    const cut = await json([...MOVE, "--concurrency", "1"]);
    assert.deepEqual([cut.verdict.status, cut.verdict.obstacle], ["unconfirmed", "interrupted"]);
    const { verdict } = await jsonOf(["resume", cut.runDir, "--base-url", model.url]);
    assert.deepEqual(
      [verdict.status, verdict.attempt, verdict.saving.dollarsPerThousandCalls],
      ["no-worse", 1, 9],
    );
    assert.equal(requestsTo("task").length, 60 + 1 + 1);
  });

  it("searches on the cheap model, and sends it no sealed row", async () => {
    const { json, requestsTo, sealedInputs } = await withModels(twoModels());
    const { verdict } = await json([...CHEAPLY, "--max-calls", "400"]);
    const sealed = new Set(await sealedInputs());
    assert.match(verdict.sentence, /^Better: .* Only the search ran on small\./);
    assert.ok(!requestsTo("small").some((request) => sealed.has(inputOf(request))));
    assert.equal(
      requestsTo("task").filter((request) => sealed.has(inputOf(request))).length,
      2 * verdict.rows,
    );
  });

  it("keeps money for a verdict that is dearer than the search", async () => {
    const { json } = await withModels(twoModels());
    const { verdict, usage, stderr } = await json([...CHEAPLY, "--max-cost", "1.5"]);
    assert.equal(verdict.status, "confirmed", stderr);
    assert.ok(usage.cost! <= 1.5, String(usage.cost));
  });

  it("finds a fault of the verdict's model before the search is paid for", async () => {
    const refusing = () => ({ status: 400, error: { message: "This account may not use it." } });
    const { optimize, requestsTo, model } = await withModels((request) =>
      request.model === "task" ? refusing() : undefined,
    );
    model.options.preflight = (request) => (request.model === "task" ? refusing() : undefined);
    const { stderr, exitCode } = await optimize(CHEAPLY);
    assert.match(stderr, /may not use it.*Check the setting taskModel/);
    assert.deepEqual([exitCode, requestsTo("small").length], [2, 0]);
  });

  it("says that a dry run prices only the task's own model", async () => {
    const { warnings } = await (await withModels(twoModels())).json([...CHEAPLY, "--dry-run"]);
    assert.match(warnings.join(), /A run would search on small/);
  });

  it("refuses a move to the same model, or where no model is called", async () => {
    const { optimize, model } = await withModels(undefined);
    assert.match(
      (await optimize([...MANY_ROWS, "--new-model", "task"])).stderr,
      /task is already the task model/,
    );
    const byCommand = await optimize([...SEED_FLAGS, "--evaluator", HAS_RULE, "--new-model", "small"]);
    assert.match(byCommand.stderr, /calls no task model/);
    assert.equal(model.requests.length, 0);
  });
});
