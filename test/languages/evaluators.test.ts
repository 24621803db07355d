import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../scripts/tools/paths";
import { useProjects } from "../support/cli";
import { findProgram } from "../support/programs";

for (const ending of ["py", "mjs"]) {
  describe(`the example evaluators in .${ending}:`, () => {
    const project = useProjects();
    const scoresBy = async (flags: (run: string, folder: string) => string[] | Promise<string[]>) => {
      const { folder, gepa } = await project({ "seed.txt": "Put safety first, café-style.\n" });
      cpSync(join(ROOT, "examples", "evaluators"), folder, { recursive: true });
      const run = ending === "py" ? await findProgram("python3") : process.execPath;
      const task = ["--seed", "seed.txt", "--dataset", "rows.csv", "--json"];
      const { stdout } = await gepa(["evaluate", ...task, ...(await flags(run, folder))]);
      return JSON.parse(stdout).rows.map(({ score }) => score);
    };

    it("a command", async () =>
      assert.deepEqual(await scoresBy((run) => ["--evaluator", `${run} command.${ending}`]), [1, 0]));

    it("a worker", async () =>
      assert.deepEqual(await scoresBy((run) => ["--worker", `${run} worker.${ending}`]), [1, 0]));

    it("an output command", async () => {
      const check = ["--scorer", "contains", "--expected-column", "topic"];
      assert.deepEqual(
        await scoresBy((run) => ["--output-command", `${run} output.${ending}`, ...check]),
        [1, 0],
      );
    });

    it("a service", async () => {
      const stop = new AbortController();
      const scores = scoresBy(async (run, cwd) => {
        const service = execa(run, [`service.${ending}`], {
          cwd,
          env: { PORT: "0" },
          cancelSignal: stop.signal,
          reject: false,
        });
        return ["--http", String(await once(service.stdout, "data")).trim()];
      });
      assert.deepEqual(await scores.finally(() => stop.abort()), [1, 0]);
    });
  });
}
