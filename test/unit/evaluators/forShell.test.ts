import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { forShell } from "../../../src/evaluators/forShell";
import { shellWord } from "../../../src/shellWord";

describe("a command on Windows", () => {
  for (const [written, run] of [
    [
      'python3 score.py "$GEPA_CANDIDATE_FILE" ${GEPA_EXAMPLE_FILE}',
      'python score.py "%GEPA_CANDIDATE_FILE%" %GEPA_EXAMPLE_FILE%',
    ],
    ["./tools/score.cmd data/rows.csv", ".\\tools\\score.cmd data/rows.csv"],
    ["echo $GEPA_EXAMPLE $GEPA_CANDIDATE python3", "echo $GEPA_EXAMPLE $GEPA_CANDIDATE python3"],
    ["python3.12 score.py", "python3.12 score.py"],
  ])
    it(`runs ${written} as ${run}, and as it is elsewhere`, () => {
      assert.equal(forShell(written, {}, "win32").command, run);
      assert.deepEqual(forShell(written, {}, "linux"), { command: written, env: {} });
    });

  it("has Python read UTF-8, unless the user says otherwise", () => {
    assert.deepEqual(forShell("a", { PATH: "p" }, "win32").env, { PYTHONUTF8: "1", PATH: "p" });
    assert.deepEqual(forShell("a", { PYTHONUTF8: "0" }, "win32").env, { PYTHONUTF8: "0" });
  });

  it("is printed with cmd's quotes", () => {
    assert.equal(shellWord('my "run"', "win32"), '"my ""run"""');
    assert.equal(shellWord("my run", "linux"), "'my run'");
  });
});
