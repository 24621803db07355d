import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { load } from "js-yaml";
import { ROOT } from "../../../scripts/tools/paths";
import { learnsFromExamples, MANY_ROWS, useProjects } from "../../support/cli";
import { temporaryFolder } from "../../support/editor/folders";
import { commitAll, git } from "../../support/git";
import { IMPROVED, LEARNED_RULE, SEED } from "../../support/parcels";

const task = (target: string) => ({
  target,
  dataset: "many.json",
  evaluator: "labels",
  budget: { maxCalls: 200 },
});
const settings = (tasks: object) => ({
  "gepa.taskModel": "ollama/task",
  "gepa.reflectionModel": "ollama/reflect",
  "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
  "gepa.tasks": tasks,
});

describe("a pull request", () => {
  const project = useProjects();

  /** Runs a workflow's own shell steps, with the built `gepa` for npx, and a `gh` that only notes what it is asked. */
  const runnerFor = (workflow: string, { folder, env, cli, model }: Awaited<ReturnType<typeof project>>) => {
    const temp = temporaryFolder({
      npx: `#!/bin/sh\nshift 2\nexec "${process.execPath}" "${cli}" "$@"\n`,
      gh: '#!/bin/sh\necho "$@" >> "$RUNNER_TEMP/gh.log"\n',
      // Not every machine has jq, and the workflows only read one key with it.
      jq: `#!${process.execPath}\nconst [, , , path, file] = process.argv;\nconsole.log(path.split(".").slice(1).reduce((value, key) => value[key], JSON.parse(require("fs").readFileSync(file))));\n`,
    });
    for (const name of ["npx", "gh", "jq"]) chmodSync(join(temp, name), 0o755);
    const { jobs } = load(readFileSync(join(ROOT, "docs", workflow), "utf8")) as { jobs: object };
    const [{ steps, env: own }] = Object.values(jobs);
    const variables = {
      ...{ ...env, ...own, CI: "true", OLLAMA_HOST: model.host, NUMBER: "7", RUNNER_TEMP: temp },
      PATH: temp + delimiter + process.env.PATH,
      GITHUB_SHA: git(folder, "rev-parse", "HEAD"),
      GITHUB_OUTPUT: join(temp, "output"),
      GITHUB_STEP_SUMMARY: join(temp, "summary"),
    };
    return {
      step: (name: string) =>
        execa("bash", ["-e", "-c", steps.find((step) => step.name?.startsWith(name)).run], {
          cwd: folder,
          env: variables,
          reject: false,
        }),
      written: (name: string) => (existsSync(join(temp, name)) ? readFileSync(join(temp, name), "utf8") : ""),
    };
  };

  it("is checked only for the tasks whose prompts changed, and fails where one is worse", async () => {
    const code = (above: string) => `${above}PROMPT = ${JSON.stringify(SEED)}\n`;
    const tasks = { "the parcels": task("seed.txt"), code: task("app.py#PROMPT") };
    const made = await project({
      "seed.txt": IMPROVED,
      "app.py": code(""),
      ".vscode/settings.json": settings(tasks),
    });
    commitAll(made.folder);
    made.write("app.py", code("import os\n"));
    commitAll(made.folder);
    const quiet = runnerFor("compare.yml", made);
    assert.deepEqual([(await quiet.step("Compare")).exitCode, (await quiet.step("Post")).exitCode], [0, 0]);
    assert.deepEqual([made.model.requests.length, quiet.written("gh.log")], [0, ""]);

    made.write("seed.txt", SEED);
    made.write("new.txt", SEED);
    made.write(".vscode/settings.json", JSON.stringify(settings({ ...tasks, fresh: task("new.txt") })));
    commitAll(made.folder);
    const { step, written } = runnerFor("compare.yml", made);
    const { exitCode, stderr } = await step("Compare");
    assert.equal(exitCode, 3);
    assert.match(stderr, /fresh is left out/);
    await step("Post");
    assert.match(written("gh.log"), /^pr comment 7 --body-file/);
    assert.deepEqual(written("summary").match(/^## .*/gm), ["## the parcels: looks worse, −50 points"]);
    assert.doesNotMatch(written("summary") + stderr, /crate/);
  });

  it("of the nightly workflow holds the change to the prompt, and nothing else", async () => {
    const made = await project(
      { "log.txt": "", ".vscode/settings.json": settings({ triage: task("seed.txt") }) },
      { cost: 0.001 },
    );
    const [commit, remote] = [commitAll(made.folder), temporaryFolder()];
    git(remote, "init", "--bare");
    git(made.folder, "remote", "add", "origin", remote);
    git(made.folder, "push", "--set-upstream", "origin", "main");
    const { step, written } = runnerFor("nightly.yml", made);
    made.write("log.txt", "What an evaluator wrote.");
    for (const name of ["Optimize", "Keep the split", "Open a pull request"]) {
      const { exitCode, stderr } = await step(name);
      assert.equal(exitCode, 0, stderr);
    }
    assert.equal(written("output"), "verdict=confirmed\n");
    assert.equal(git(remote, "diff", "--name-only", "main...gepa/triage"), "seed.txt");
    assert.ok(git(remote, "show", "gepa/triage:seed.txt").includes(LEARNED_RULE));
    assert.match(git(remote, "ls-tree", "-r", "--name-only", "main"), /\.gepa\/splits\//);
    const report = written("report.md");
    assert.match(
      report,
      /Better: \+50 points \(90% interval[^]*\| Score on the rows kept aside \| 50% \| 100% \|[^]*\| Cost of 1,000 calls \| \\\$1\.00/,
    );
    assert.ok(report.includes(`- Commit: ${commit}\n`), report);
    assert.match(
      report,
      /gepa optimize --task triage --max-cost 5 --max-minutes 120 --row-text none --random-seed \d+\n/,
    );
  });

  it("holds no row that the new prompt has as an example, unless that is asked for", async () => {
    const { optimize, read, gepa } = await project({}, { reply: learnsFromExamples });
    await optimize([...MANY_ROWS, "--max-calls", "200", "--run-dir", "run", "--report", "a.md"]);
    assert.match(read("a.md"), /The diff is left out, since it holds \d+ rows?/);
    assert.doesNotMatch(read("a.md"), /crate/);
    assert.match(
      (await gepa(["show", "run", "--format", "markdown", "--with-rows"])).stdout,
      /\| Fixed: [^]*^\+.*crate/m,
    );
    assert.match((await gepa(["show", "run", "--with-rows"])).stdout, /^Fixed: many\.json/);
  });
});
