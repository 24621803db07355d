import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CommandEvaluator, type CommandOptions } from "../../../src/evaluators/commandEvaluator";
import { missingProgram } from "../../../src/evaluators/shell";
import { NO_ROW, type Row } from "../../../src/record/row";
import { fakeContext } from "../../support/callContext";
import { temporaryFolder } from "../../support/editor/folders";
import { assertEnds, endlessChildIn, ENDLESS_SCRIPT } from "../../support/processes";

const FOLDER = "my prompts (v2)";
const PATH = process.env.PATH;

const RECORDING_SCRIPT = `
  const fs = require("node:fs");
  const seen = { env: process.env, files: {} };
  for (const name of ["CANDIDATE", "EXAMPLE", "COMPONENTS"])
    seen.files[name] = fs.readFileSync(process.env["GEPA_" + name + "_FILE"], "utf8");
  fs.writeFileSync("seen.json", JSON.stringify(seen));
  console.log(1);`;

function evaluatorOf(options: Partial<CommandOptions>, script = "") {
  const folder = join(temporaryFolder({ [`${FOLDER}/score.cjs`]: script }), FOLDER);
  const defaults = { command: "node score.cjs", timeoutSeconds: 15, env: { PATH }, extension: ".md" };
  const evaluator = new CommandEvaluator({ ...defaults, folder, ...options });
  const context = fakeContext({ iteration: 7 });
  const evaluate = (components: Record<string, string> = { prompt: "Sort." }, row = NO_ROW) =>
    evaluator.evaluate(components, row, context);
  return { folder, context, evaluate };
}

async function seenBy(components: Record<string, string>, row: Row, env = {}) {
  const { folder, evaluate } = evaluatorOf({ env: { PATH, ...env } }, RECORDING_SCRIPT);
  assert.equal((await evaluate(components, row)).status, "scored");
  return JSON.parse(readFileSync(join(folder, "seen.json"), "utf8"));
}

describe("CommandEvaluator", () => {
  describe("the protocol", () => {
    it("hands over exact text, in the task's folder, and removes its files", async () => {
      const components = { prompt: "Say `echo hi` $(echo hi) %PATH% 🙂\r\n", tone: "Warm." };
      const value = { input: `it's 6" wide & 50% off, $5` };
      const { env, files } = await seenBy(components, { id: "row", value }, { OWN: "kept" });
      const example = JSON.stringify(value);
      assert.deepEqual(files, {
        CANDIDATE: components.prompt,
        EXAMPLE: example,
        COMPONENTS: JSON.stringify(components),
      });
      assert.deepEqual(
        [env.GEPA_CANDIDATE, env.GEPA_EXAMPLE, env.GEPA_ITERATION, env.OWN],
        [components.prompt, example, "7", "kept"],
      );
      assert.match(env.GEPA_CANDIDATE_FILE, /\.md$/);
      assert.equal(existsSync(dirname(env.GEPA_CANDIDATE_FILE)), false);
    });

    it("gives an empty example where there are no rows", async () => {
      const { env, files } = await seenBy({ prompt: "Sort." }, NO_ROW);
      assert.deepEqual([env.GEPA_EXAMPLE, files.EXAMPLE], ["", ""]);
    });

    it("hands over 200 kB by file, and unsets the variables even where they were inherited", async () => {
      const long = "é".repeat(100_000);
      const stale = { GEPA_CANDIDATE: "stale", GEPA_EXAMPLE: "stale" };
      const { env, files } = await seenBy({ prompt: long }, { id: "row", value: long }, stale);
      assert.deepEqual([env.GEPA_CANDIDATE, env.GEPA_EXAMPLE], [undefined, undefined]);
      assert.ok(files.CANDIDATE === long && files.EXAMPLE === `"${long}"`);
    });

    it("hands over a null character by file alone", async () => {
      const { env, files } = await seenBy({ prompt: "a\0b" }, NO_ROW);
      assert.deepEqual([env.GEPA_CANDIDATE, files.CANDIDATE], [undefined, "a\0b"]);
    });
  });

  describe("outcomes", () => {
    const scores: [Partial<CommandOptions>, score: number, diagnostics: object][] = [
      [{ command: "echo loading 3 files; echo 0.6" }, 0.6, { stdout: "loading 3 files" }],
      [{ command: "echo careful >&2; echo 0", range: [0, 1] }, 0, { stderr: "careful" }],
      [{ command: "cat; echo 1", range: [0, 1] }, 1, {}],
      [{ command: "echo 7", timeoutSeconds: 16.1 }, 7, {}],
    ];
    for (const [options, score, diagnostics] of scores) {
      it(`scores ${JSON.stringify(options)}`, async () => {
        const outcome = await evaluatorOf(options).evaluate();
        assert.deepEqual(outcome, { status: "scored", score, objectives: undefined, diagnostics });
      });
    }

    const failures: [Partial<CommandOptions>, RegExp][] = [
      [{ command: "true" }, /neither a number/],
      [{ command: "echo 1; echo broken >&2; exit 3" }, /exited with code 3\. It printed: 1\nbroken$/],
      [{ command: "kill -KILL $$" }, /did not finish: SIGKILL/],
      [{ command: "echo 7", range: [0, 1] }, /7 is outside the evaluator's range, 0 to 1/],
      [{ command: "head -c 11000000 /dev/zero" }, /more than 10 MB/],
    ];
    for (const [options, error] of failures) {
      it(`fails the row for ${JSON.stringify(options)}`, async () => {
        const { evaluate, context } = evaluatorOf(options);
        const outcome = await evaluate();
        assert.ok(outcome.status === "failed");
        assert.match(outcome.error, error);
        assert.deepEqual(context.endings(), [{ cost: null }]);
      });
    }

    it("reports what the command says it spent", async () => {
      const { evaluate, context } = evaluatorOf({ command: `echo '{"score":1,"cost":0.25}'` });
      await evaluate();
      assert.deepEqual(context.reservations, [
        { role: "evaluator", worstCase: undefined, endings: [{ cost: 0.25 }] },
      ]);
    });
  });

  describe("children", () => {
    it("end at the timeout", async () => {
      const command = "sleep 600 & echo $! > child.pid; echo waiting; wait";
      const { folder, evaluate } = evaluatorOf({ command, timeoutSeconds: 1 });
      assert.deepEqual(await evaluate(), {
        status: "failed",
        error: "The command was still running after 1 s. It printed: waiting",
        diagnostics: {},
      });
      await assertEnds(await endlessChildIn(folder));
    });

    it("end on Stop, which fails no row", async () => {
      const { folder, evaluate, context } = evaluatorOf({}, ENDLESS_SCRIPT);
      const call = evaluate();
      const child = await endlessChildIn(folder);
      context.stop();
      await assert.rejects(call, { message: "Stopped." });
      await assertEnds(child);
      assert.equal(context.endings().length, 1);
    });

    it("end with a command that leaves them in the background", async () => {
      const { folder, evaluate } = evaluatorOf({ command: "sleep 600 & echo $! > child.pid; echo 1" });
      assert.equal((await evaluate()).status, "scored");
      await assertEnds(await endlessChildIn(folder));
    });

    it("never start after Stop", async () => {
      const { folder, evaluate, context } = evaluatorOf({ command: "echo > ran" });
      context.stop();
      await assert.rejects(evaluate(), { message: "Stopped." });
      assert.equal(existsSync(join(folder, "ran")), false);
    });
  });
});

describe("missingProgram", () => {
  const commands: [string, string | undefined][] = [
    ["node score.cjs", undefined],
    ["cd bench && ./run", undefined],
    ["./runs.sh --fast", undefined],
    ["MODE=fast no-such-program", undefined],
    ['"$SCORER" x', undefined],
    ["if true; then echo 1; fi", undefined],
    [" no-such-program --fast", "no-such-program"],
    ["./absent.sh", "./absent.sh"],
    ["./plain.sh", "./plain.sh"],
    ["./bench", "./bench"],
  ];
  for (const [command, missing] of commands) {
    it(`finds ${missing ?? "nothing"} missing in ${command}`, async () => {
      const folder = temporaryFolder({ "runs.sh": "echo 1", "plain.sh": "echo 1", "bench/notes": "" });
      chmodSync(join(folder, "runs.sh"), 0o755);
      assert.equal(await missingProgram(command, folder, { PATH }), missing);
    });
  }
});
