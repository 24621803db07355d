import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import Papa from "papaparse";
import { FEW_ROWS, HAS_RULE, MANY_ROWS, proposing, SEED_FLAGS, useProjects } from "../../support/cli";
import { LEARNED_RULE, SEED } from "../../support/parcels";

describe("every night,", () => {
  const project = useProjects();

  it("a confirmed result is staged in CI, with no row, where git keeps it, and is applied only when asked", async () => {
    const { json, env, read, folder, gepa, jsonOf } = await project();
    assert.equal((await json(MANY_ROWS)).staged, null);
    env.CI = "true";
    const { staged } = await json(MANY_ROWS);
    assert.equal(read("seed.txt"), SEED);
    await execa("git", ["init", "-q"], { cwd: folder });
    const kept = (
      await execa("git", ["ls-files", "-o", "--exclude-standard", ".gepa"], { cwd: folder })
    ).stdout.split("\n");
    assert.deepEqual([...new Set(kept.map((path) => path.split("/")[1]))], ["splits", "staged"]);
    assert.doesNotMatch(kept.map(read).join(), /crate/);

    rmSync(join(folder, ".gepa/runs"), { recursive: true });
    assert.deepEqual((await jsonOf(["show", staged])).standing, { status: "waiting" });
    await gepa(["apply", staged]);
    assert.ok(read("seed.txt").includes(LEARNED_RULE));
    assert.deepEqual((await jsonOf(["show", staged])).standing, { status: "accepted" });
  });

  it("a newer result supersedes the older, and goes stale when its prompt or model changes", async () => {
    const { json, jsonOf, write, folder, model } = await project();
    const older = await json([...FEW_ROWS, "--stage"]);
    model.options.reply = proposing((parent) => `${parent}\n${LEARNED_RULE} Newer.`);
    const { staged, stderr } = await json([...FEW_ROWS, "--stage"]);
    assert.match(stderr, /Staged for review, unconfirmed,/);
    assert.equal((await jsonOf(["resume", older.runDir, "--stage"])).staged, null);
    assert.equal(readdirSync(join(folder, ".gepa/staged")).length, 1);
    assert.match((await jsonOf(["show", staged])).best.text, /Newer/);

    write("seed.txt", "Other.");
    assert.deepEqual((await jsonOf(["show", staged])).standing, {
      status: "stale",
      cause: "its prompt has changed",
    });
    write("seed.txt", SEED);
    await execa("mkdir", [join(folder, ".vscode")]);
    write(".vscode/settings.json", '{"gepa.taskModel": "ollama/other"}');
    assert.match((await jsonOf(["show", staged])).standing.cause, /the task model is now ollama\/other/);
  });

  it("an unconfirmed result on sealed rows is not staged", async () => {
    const { json, folder, model, sealedInputs } = await project();
    const [, ...others] = (await sealedInputs()).filter((input) => input.includes("urgent"));
    model.options.reply = ({ messages }) => (others.includes(messages.at(-1)!.content) ? "road" : undefined);
    const { verdict } = await json([...MANY_ROWS, "--stage"]);
    assert.deepEqual(
      [verdict.status, verdict.fixed, existsSync(join(folder, ".gepa/staged"))],
      ["unconfirmed", 1, false],
    );
  });

  it("an error that quotes a row stays out of the report, and one on a sealed row out of everything", async () => {
    const { optimize, model, sealedInputs, read } = await project();
    const failOn = (isDoomed: (input: string) => boolean) => {
      model.options.reply = ({ model, messages }) =>
        model === "task" && isDoomed(messages.at(-1)!.content)
          ? { status: 402, error: { message: `No credit for ${messages.at(-1)!.content}` } }
          : undefined;
      return optimize([...MANY_ROWS, "--report", "report.md"]);
    };
    assert.match((await failOn(() => true)).stderr, /No credit for An? \w+ crate/);
    assert.doesNotMatch(read("report.md"), /crate/);

    const sealed = await sealedInputs();
    const { stdout, stderr } = await failOn((input) => sealed.includes(input));
    assert.match(stderr, /has no credit left/);
    assert.doesNotMatch(stdout + stderr, /No credit for/);
  });

  it("tries are counted where there are no rows to seal", async () => {
    const { json } = await project(
      {},
      { reply: proposing((parent, count) => `${parent}\n${LEARNED_RULE} ${count}`) },
    );
    const night = async () =>
      (await json([...SEED_FLAGS, "--evaluator", HAS_RULE, "--max-iterations", "1", "--stage"])).verdict
        .attempt;
    assert.deepEqual([await night(), await night()], [1, 2]);
  });

  it("a replay sets the claimed gain beside a fresh one, and costs no try", async () => {
    const { json, jsonOf, gepa, model, write, folder } = await project();
    const { runDir } = await json(MANY_ROWS);
    const split = () => readdirSync(join(folder, ".gepa/splits"));
    const before = split();
    const replay = async () => (await jsonOf(["replay", runDir, "--base-url", model.url])).runs[0];
    write("seed.txt", `${SEED}Also: ${LEARNED_RULE}\n`);
    const { claimed, replayed } = await replay();
    assert.deepEqual([claimed.gain, replayed.gain, replayed.against, split()], [0.5, 0, "today", before]);

    assert.match(
      (await gepa(["replay", runDir, "--base-url", model.url, "--max-calls", "4"])).stdout,
      /on 2 rows, .*cut it short/,
    );
    write("seed.txt", SEED);
    await gepa(["apply", runDir]);
    const { stdout } = await gepa(["replay", runDir, "--base-url", model.url]);
    assert.match(
      stdout,
      /Claimed: +\+50 points, confirmed\n +Replayed: \+50 points .* against its seed[^]*1 of 1 winner came out ahead/,
    );
  });

  it("reports keep the text of rows and models as text", async () => {
    const reply = proposing((parent) => `${parent}\n${LEARNED_RULE} \`\`\`\` <img src=x>`);
    const rows = 'input,expected\n"=HYPERLINK(""x"")\nurgent",air\n-1 slow,road\n';
    const settings = {
      "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
      "gepa.tasks": { "[@all](x)": { target: "seed.txt", dataset: "few.csv", evaluator: "labels" } },
    };
    const { json, read, gepa } = await project(
      { "few.csv": rows, ".vscode/settings.json": settings },
      { reply },
    );
    const { runDir } = await json(["--task", "[@all](x)", "--report", "a.md", "--report", "a.csv"]);
    assert.match(
      read("a.md"),
      /^## \\\[@\u2060all\\\]\(x\): unconfirmed\n\nCan't tell[^]*\n`{5}diff\n[^]*\n\+Urgent .*<img src=x>\n`{5}\n/,
    );
    const { data } = Papa.parse<Record<string, string>>(read("a.csv"), {
      header: true,
      skipEmptyLines: true,
    });
    assert.deepEqual(
      new Set(data.map(({ input }) => input)),
      new Set([`'=HYPERLINK("x")\nurgent`, "'-1 slow"]),
    );
    assert.equal((await gepa(["show", runDir, "--format", "markdown"])).stdout, read("a.md"));
  });

  it("a key that an evaluator prints reaches no journal, report, terminal or model", async () => {
    const { optimize, env, read, model } = await project();
    env.LAB_API_KEY = "sk-made-up-1234";
    const flags = [
      "--evaluator",
      `echo "with $LAB_API_KEY"; ${HAS_RULE}`,
      "--validator",
      'echo "$LAB_API_KEY"; exit 1',
    ];
    const { stderr } = await optimize([
      ...SEED_FLAGS,
      ...flags,
      "--max-iterations",
      "2",
      "--run-dir",
      "run",
      "--report",
      "a.csv",
      "-v",
    ]);
    const all = [stderr, read("run/journal.jsonl"), read("a.csv"), JSON.stringify(model.requests)];
    assert.deepEqual(
      all.map((text) => [text.includes("[key]"), text.includes("made-up")]),
      all.map(() => [true, false]),
    );
  });
});
