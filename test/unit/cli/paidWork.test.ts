import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Journal } from "../../../src/runs/journal";
import { FEW_ROWS, MANY_ROWS, SEED_FLAGS, useProjects } from "../../support/cli";

async function workIn(folder: string) {
  const [name, another] = readdirSync(join(folder, ".gepa", "work"));
  assert.equal(another, undefined);
  return Journal.loadAny(join(folder, ".gepa", "work", name));
}

describe("paid work that is no run", () => {
  const project = useProjects();
  const DRAFT = '{"criteria":["The output is short."],"cases":[{"input":"A lamp"},{"input":"A vase"}]}';

  const commands: Record<string, string[]> = {
    evaluation: ["evaluate", ...FEW_ROWS],
    dryRun: ["optimize", "--dry-run", ...FEW_ROWS],
    drafting: ["draft", ...SEED_FLAGS, "--count", "2"],
    replay: ["replay", "run"],
  };
  for (const [work, command] of Object.entries(commands))
    it(`has every call and its cost in a journal: ${work}`, async () => {
      const { folder, gepa, optimize, models, model } = await project({}, { cost: 0.25 });
      if (work === "replay") await optimize([...MANY_ROWS, "--run-dir", "run"]);
      if (work === "drafting") model.options.reply = () => DRAFT;
      model.requests.length = 0;
      assert.equal((await gepa([...command, ...models])).exitCode, 0);

      const { journal, state } = await workIn(folder);
      const { evaluatorCalls, reflections, knownCost } = state.usage;
      assert.ok(model.requests.length > 1);
      assert.deepEqual(
        [journal.header.work, state.ending?.status, evaluatorCalls + reflections, knownCost],
        [work, "finished", model.requests.length, model.requests.length / 4],
      );
      assert.ok(!existsSync(join(folder, ".gepa", "runs")));
    });

  it("keeps what it had paid for when a call is refused, and is never taken for a run", async () => {
    const { folder, gepa, models, model } = await project();
    model.options.reply = () =>
      model.requests.length > 3 ? { status: 401, error: { message: "No." } } : undefined;
    assert.equal((await gepa(["evaluate", ...FEW_ROWS, ...models, "--concurrency", "1"])).exitCode, 1);

    const { journal, state } = await workIn(folder);
    assert.deepEqual([state.ending?.status, state.candidates[0].cells.size], ["failed", 3]);
    assert.match((await gepa(["show", journal.folder])).stdout, /^This is an evaluation\. Used 3 evaluator/);
    assert.equal(
      (await gepa(["show", journal.folder, "--format", "csv"])).stdout.match(/, no hurry|An urgent/g)?.length,
      3,
    );
    for (const command of ["resume", "apply", "replay"]) {
      const { exitCode, stderr } = await gepa([command, journal.folder]);
      assert.deepEqual([exitCode, /holds an evaluation, and no run/.test(stderr)], [2, true]);
    }
  });

  it("goes on with a warning where no journal can be kept", async () => {
    const { jsonOf } = await project({ ".gepa": "A file is in the way." });
    const { score, stderr } = await jsonOf(["evaluate", ...SEED_FLAGS, "--evaluator", "echo 0.5"]);
    assert.equal(score, 0.5);
    assert.match(stderr, /Warning: No journal of this is kept/);
  });
});
