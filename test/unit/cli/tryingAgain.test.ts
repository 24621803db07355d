import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { HAS_RULE, MANY_ROWS, SEED_FLAGS, useProjects } from "../../support/cli";

describe("a try", () => {
  const project = useProjects();

  it("counts once, though its run was killed between counting it and its first call", async () => {
    const { json, jsonOf, folder, read, write, model } = await project();
    await json([...MANY_ROWS, "--max-iterations", "1", "--run-dir", "run"]);
    write("run/journal.jsonl", read("run/journal.jsonl").replace(/^.*"testStarted"[^]*/m, ""));
    for (const name of readdirSync(join(folder, ".gepa/splits")))
      if (read(`.gepa/splits/${name}`).includes('"verdicts"')) rmSync(join(folder, ".gepa/splits", name));
    const { verdict } = await jsonOf(["resume", "run", "--base-url", model.url]);
    assert.deepEqual([verdict.status, verdict.attempt, verdict.uses], ["confirmed", 1, 1]);
  });
});

describe("a second run", () => {
  const project = useProjects();

  it("reflects afresh, unless it has the first one's random seed", async () => {
    const { json, env, model, requestsTo } = await project();
    env.GEPA_REUSE_REPLIES = undefined;
    const reflectionsOf = async (randomSeed: string) => {
      model.requests.length = 0;
      await json([
        ...SEED_FLAGS,
        "--evaluator",
        HAS_RULE,
        "--max-iterations",
        "1",
        "--random-seed",
        randomSeed,
      ]);
      return requestsTo("reflect").filter((request) => JSON.stringify(request).includes("<current>")).length;
    };
    assert.deepEqual(
      [await reflectionsOf("1"), await reflectionsOf("2"), await reflectionsOf("1")],
      [1, 1, 0],
    );
  });

  it("gets no verdict that is a week old or was cleared, and its try counts on", async () => {
    const { json, gepa, folder, read, write } = await project();
    const tried = async () => {
      const { verdict } = await json([...MANY_ROWS, "--max-iterations", "1"]);
      return [verdict.attempt, verdict.repeated];
    };
    await tried();
    for (const name of readdirSync(join(folder, ".gepa/splits"))) {
      const record = JSON.parse(read(`.gepa/splits/${name}`));
      if (record.judgedAt) record.judgedAt -= 7.1 * 86_400_000;
      write(`.gepa/splits/${name}`, JSON.stringify(record));
    }
    assert.deepEqual(await tried(), [2, undefined]);
    await gepa(["clear-replies"]);
    assert.deepEqual(
      [await tried(), await tried()],
      [
        [3, undefined],
        [3, true],
      ],
    );
  });
});
