import assert from "node:assert/strict";
import { FEW_ROWS, MANY_ROWS, parcelRows, useProjects } from "../../support/cli";
import { IMPROVED, LEARNED_RULE, SEED } from "../../support/parcels";
import { until } from "../../support/until";

describe("only what is true today is said:", () => {
  const project = useProjects();

  it("an apply gives the verdict only for the text that was tested", async () => {
    const { optimize, gepa, write, read } = await project();
    await optimize([...MANY_ROWS, "--run-dir", "run"]);
    write("seed.txt", SEED.replace("six", "nine"));
    const merged = await gepa(["apply", "run"]);
    assert.equal(read("seed.txt"), IMPROVED.replace("six", "nine"));
    assert.match(merged.stderr, /^This text is unscored.*\nWrote c\d/);
    assert.match((await gepa(["apply", "run"])).stderr, /^This text is unscored.*\nThe files already hold/);

    write("seed.txt", "Write a poem.\n");
    assert.doesNotMatch((await gepa(["apply", "run"])).stderr, /Better/);
    write("seed.txt", SEED);
    assert.match((await gepa(["apply", "run"])).stderr, /^Better: \+50/);
    assert.match((await gepa(["apply", "run", "--candidate", "c0"])).stderr, /^c0 is not the finalist/);
  });

  it("a staged result is stale everywhere once its rows are relabelled, and not when they are reordered", async () => {
    const { json, jsonOf, gepa, write } = await project();
    const staged = (await json([...MANY_ROWS, "--stage"])).staged!;
    write("many.json", JSON.stringify(parcelRows(60).reverse()));
    assert.deepEqual((await jsonOf(["show", staged])).standing, { status: "waiting" });

    write("many.json", JSON.stringify(parcelRows(60).map((row) => ({ ...row, expected: "road" }))));
    for (const [command, ...flags] of [
      ["show"],
      ["show", "--json"],
      ["show", "--format", "markdown"],
      ["apply"],
    ]) {
      const { stdout, stderr } = await gepa([command, staged, ...flags]);
      assert.match(stdout + stderr, /Stale: the rows of many\.json have changed/);
      assert.doesNotMatch(stdout + stderr, /Better|: confirmed/);
    }
    assert.equal((await gepa(["resume", staged, "--require-confirmed"])).exitCode, 2);
    const csv = await gepa(["show", staged, "--format", "csv"]);
    assert.deepEqual([csv.exitCode, csv.stdout], [2, ""]);
    assert.match(csv.stderr, /holds no evaluations/);
  });

  it("a staged result is stale once its evaluator, that one's script or its dataset is another", async () => {
    const script = `grep -q "${LEARNED_RULE}" "$GEPA_CANDIDATE_FILE" && echo 1 || echo 0\n`;
    const settings = (command: string, dataset?: string) =>
      JSON.stringify({
        "gepa.evaluators": { own: { type: "command", command } },
        "gepa.tasks": { parcels: { target: "seed.txt", evaluator: "own", dataset } },
      });
    const { json, jsonOf, write } = await project({
      "score.sh": script,
      ".vscode/settings.json": settings("sh score.sh"),
    });
    const { staged } = await json(["--task", "parcels", "--max-iterations", "1", "--stage"]);
    const causeAfter = async (file: string, text: string) => {
      write(file, text);
      return (await jsonOf(["show", staged!])).standing.cause;
    };
    assert.equal(await causeAfter("notes.md", "Unrelated."), undefined);
    assert.equal(await causeAfter("score.sh", "echo 1"), "score.sh has changed");
    assert.equal(
      await causeAfter(".vscode/settings.json", settings("echo 1")),
      "the task has another evaluator",
    );
    assert.equal(
      await causeAfter(".vscode/settings.json", settings("echo 1", "few.csv")),
      "the task has other rows",
    );
  });

  it("an accepted result stays accepted after an edit, and is replayed against its seed, once", async () => {
    const { json, jsonOf, write, model } = await project();
    const { staged, runDir } = await json([...MANY_ROWS, "--stage"]);
    write("seed.txt", `${IMPROVED}Be brief.\n`);
    assert.deepEqual((await jsonOf(["show", staged!])).standing, { status: "accepted" });

    const { length } = model.requests;
    const { runs, sentence } = await jsonOf(["replay", staged!, runDir, "--base-url", model.url]);
    const { against, gain, usage } = runs[0].replayed;
    assert.deepEqual([against, gain, runs[1].sameAs], ["seed", 0.5, staged]);
    assert.equal(model.requests.length - length, usage.evaluatorCalls);
    assert.match(sentence, /^1 of 1 winner came out ahead/);
  });

  it("a run that is going on is reported as running", async () => {
    const { optimize, gepa, jsonOf, requestsTo } = await project(
      {},
      { reply: ({ model }) => (model === "reflect" ? new Promise(() => undefined) : undefined) },
    );
    void optimize([...FEW_ROWS, "--run-dir", "run"]);
    await until(() => assert.ok(requestsTo("reflect").length > 0, "No reflection was asked for."));
    const { stdout } = await gepa(["show", "run", "--format", "markdown"]);
    assert.match(stdout, /^## Prompt: running\n\nIt is running/);
    assert.match((await jsonOf(["show", "run"])).verdict.sentence, /^It is running/);
  });
});
