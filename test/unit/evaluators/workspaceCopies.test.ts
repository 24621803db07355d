import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { WorkspaceCopies, type CopyOptions } from "../../../src/evaluators/workspace/workspaceCopies";
import { NO_ROW, type Row } from "../../../src/record/row";
import { temporaryFolder } from "../../support/editor/folders";

const TARGET = "a/b/prompt.md";
const COMMIT =
  "git add -A && git -c user.name=Test -c user.email=test@localhost -c commit.gpgsign=false commit -qm";
const sh = (cwd: string, command: string) =>
  execSync(command, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
const rowOf = (value: Row["value"]): Row => ({ id: "row", value, file: "rows.csv", line: 2 });

describe("a copy of the workspace", function () {
  this.timeout(60_000);
  const planned: WorkspaceCopies[] = [];
  afterEach(() => Promise.all(planned.splice(0).map((copies) => copies.remove())));
  const plan = async (folder: string, options: Partial<CopyOptions> = {}) => {
    const filesWith = ({ prompt = "New" }: Record<string, string>) => new Map([[TARGET, prompt]]);
    const copies = await WorkspaceCopies.plan(folder, { filesWith, ...options });
    planned.push(copies);
    const run = async (command: string, row = NO_ROW, components = {}) => {
      const copy = await copies.lend(components, row);
      try {
        return sh(copy.folder, command);
      } finally {
        copy.giveBack();
      }
    };
    return { copies, run };
  };
  const projectOf = (files: string[], more = {}) =>
    temporaryFolder({ ...Object.fromEntries([TARGET, ...files].map((file) => [file, "Old"])), ...more });

  it("has the project's files, and shares its packages", async () => {
    const folder = projectOf([".env", ".gepa/runs/a", "a/__pycache__/c", "node_modules/d", "env/pyvenv.cfg"]);
    symlinkSync(join(folder, "a"), join(folder, "a", "loop"), "junction");
    const copy = (await (await plan(folder)).copies.lend({}, NO_ROW)).folder;
    assert.deepEqual(readdirSync(copy).sort(), [".env", ".git", "a", "env", "node_modules"]);
    assert.deepEqual(readdirSync(join(copy, "a")).sort(), ["b", "loop"]);
    assert.deepEqual(
      ["env", "node_modules", "a/loop"].map((path) => realpathSync(join(copy, path))),
      [join(folder, "env"), join(folder, "node_modules"), join(copy, "a")],
    );
    assert.deepEqual(
      [copy, folder].map((root) => readFileSync(join(root, TARGET), "utf8")),
      ["New", "Old"],
    );
  });

  it("is as new for each call, whatever the last one did", async () => {
    const folder = projectOf(["same-size", "gone", "mode", "folder/file", "node_modules/real"], {
      ".gitignore": "*.log",
    });
    const { run } = await plan(folder);
    const look =
      "find . -path ./.git -prune -o -printf '%p %y %m\\n' | sort; cat same-size; git diff-index HEAD; git status -s; git log --all --format=%s";
    const fresh = await run(look);
    await run(`cp -p same-size time; printf Odd > same-size; touch -r time same-size; rm gone; chmod 700 mode
      rm -r folder; ln -s ${folder}/node_modules folder; mkdir -p new/deep; touch new/deep/file x.log; chmod 500 new/deep
      git checkout -qb solved; git add -A; git commit -qm Solved`);
    assert.equal(await run(look), fresh);
    await run('rm -rf "$PWD"');
    assert.equal(await run(look), fresh);
    assert.ok(existsSync(join(folder, "node_modules/real")));
  });

  it("is a repository that has the candidate in its commit, and no answer in its history", async () => {
    const folder = projectOf(["code"], { "rows.csv": "SECRET", "hidden/test": "SECRET" });
    sh(folder, `git init -q && ${COMMIT} First`);
    const { run } = await plan(folder, { datasets: ["rows.csv"], graderFiles: ["hidden"] });
    for (const prompt of ["One", "Two"])
      assert.equal(
        await run(
          `echo x | tee code > ${TARGET}; git checkout -q .; git status -s; cat code ${TARGET}`,
          NO_ROW,
          { prompt },
        ),
        `Old${prompt}`,
      );
    assert.doesNotMatch(
      await run("ls -R; git cat-file --batch-all-objects --batch"),
      /SECRET|rows\.csv|hidden/,
    );
  });

  it("gets the grader's own files, in place of what a command put there", async () => {
    const folder = projectOf(["tests/hidden/case"]);
    const elsewhere = temporaryFolder({ "hidden/own": "" });
    const { copies } = await plan(folder, { graderFiles: ["tests/hidden"] });
    for (const command of [
      "mkdir tests/hidden; touch tests/hidden/case tests/hidden/extra",
      `rmdir tests; ln -s ${elsewhere} tests`,
    ]) {
      const copy = await copies.lend({}, NO_ROW);
      sh(copy.folder, command);
      await copy.addGraderFiles();
      assert.equal(sh(copy.folder, "ls tests/hidden; cat tests/hidden/case"), "case\nOld");
      copy.giveBack();
    }
    assert.deepEqual(readdirSync(join(elsewhere, "hidden")), ["own"]);
  });

  it("starts from a row's commit, in a folder of the repository, and leaves the real one alone", async () => {
    const top = temporaryFolder({ "app/code": "Buggy", "app/rows.csv": "SECRET", [`app/${TARGET}`]: "Old" });
    const first = sh(top, `git init -q && ${COMMIT} First && git rev-parse HEAD`);
    sh(top, `printf Fixed > app/code; printf Run > app/run.sh; touch app/later; ${COMMIT} Second`);
    const rows = [rowOf({ base: first }), rowOf({ base: "" })];
    const { run } = await plan(join(top, "app"), {
      rows,
      commitColumn: "base",
      datasets: ["rows.csv"],
      scripts: ["run.sh"],
    });
    const look = `ls | xargs; cat code ${TARGET}; git status -s; git cat-file --batch-all-objects --batch | grep -ac Fixed || true`;
    assert.equal(await run(look, rows[1]), "a code later run.sh\nFixedNew1");
    assert.equal(await run(look, rows[0]), "a code run.sh\nBuggyNew0");
    assert.equal(sh(top, "git status -s; cat app/code"), "Fixed");
  });

  it("starts with a row's fixture laid over it, and with no other fixture", async () => {
    const folder = projectOf(["code"], {
      "cases/one/code": "One",
      "cases/two/code": "Two",
      "cases/two/extra": "",
    });
    const rows = ["cases/two/", "cases/one", ""].map((start) => rowOf({ start }));
    const { run } = await plan(folder, { rows, fixtureColumn: "start" });
    const seen: string[] = [];
    for (const row of rows)
      seen.push(await run("ls . cases | xargs; cat code; git status -s; git show HEAD:code", row));
    assert.deepEqual(seen, [
      ".: a cases code extra cases:\nTwoTwo",
      ".: a cases code cases:\nOneOne",
      ".: a cases code cases:\nOldOld",
    ]);
  });

  it("names the row whose commit or fixture is not there, and a column that no row has", async () => {
    const [folder, rows] = [projectOf([]), [rowOf({ start: "../nowhere" })]];
    await assert.rejects(
      plan(folder, { rows, commitColumn: "start" }),
      /rows\.csv, line 2: git has no commit/,
    );
    await assert.rejects(plan(folder, { rows, fixtureColumn: "start" }), /rows\.csv, line 2: the fixture/);
    await assert.rejects(
      plan(folder, { rows, fixtureColumn: "strat" }),
      /"strat", which no row has.*: start/,
    );
  });

  for (const isRepository of [true, false])
    it(`links what is ignored and large, ${isRepository ? "in" : "without"} a repository`, async () => {
      const large = ["target/debug/app", "data/all.bin"];
      const folder = projectOf([...large, "dist/app.js", "data/rows.csv"], {
        ".gitignore": "target/\ndist/\ndata/\n",
      });
      for (const file of large) truncateSync(join(folder, file), 1100e6);
      if (isRepository) sh(folder, "git init -q");
      const copy = (await (await plan(folder, { datasets: ["data/rows.csv"] })).copies.lend({}, NO_ROW))
        .folder;
      const linked = ["target", "dist", "data", "data/all.bin"].filter((path) =>
        lstatSync(join(copy, path)).isSymbolicLink(),
      );
      assert.deepEqual([linked, readdirSync(join(copy, "data"))], [["target", "data/all.bin"], ["all.bin"]]);
    });

  it("is not reached by what is saved during the run, and finds the packages above it", async () => {
    const top = temporaryFolder({
      "node_modules/above/index.js": "console.log('Found')",
      "app/code": "Old",
      [`app/${TARGET}`]: "",
    });
    const { run } = await plan(join(top, "app"));
    await run("rm code");
    writeFileSync(join(top, "app/code"), "Edited");
    assert.equal(await run(`node -e "require('above')"; cat code`), "Found\nOld");
  });

  it("is refused where it would be too large, by the file that made it so", async () => {
    const folder = projectOf(["a/weights.bin"]);
    truncateSync(join(folder, "a/weights.bin"), 1001e6);
    await assert.rejects(plan(folder), { kind: "input", message: /too large to copy.* at a.weights\.bin/ });
  });
});
