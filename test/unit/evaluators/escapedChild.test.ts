import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInShell } from "../../../src/evaluators/shell";
import { temporaryFolder } from "../../support/editor/folders";
import { until } from "../../support/until";

/** It leaves a child of another process group holding the output, for longer than any test may take. */
const ESCAPING = `const child = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "inherit" });
  require("fs").writeFileSync("pid", String(child.pid));
  child.unref();
  console.log(1);`;

describe("a command whose child has left its process group", () => {
  for (const ending of ["its time limit", "a stop"])
    it(`ends at ${ending}`, async () => {
      const [cwd, stop] = [temporaryFolder({ "escape.cjs": ESCAPING }), new AbortController()];
      const timeoutSeconds = ending === "a stop" ? 600 : 3;
      const result = runInShell(`"${process.execPath}" escape.cjs`, {
        cwd,
        env: process.env,
        timeoutSeconds,
        signal: stop.signal,
      });
      const pid = await until(
        () => Number(readFileSync(join(cwd, "pid"), "utf8")) || assert.fail("No id yet."),
      );
      if (ending === "a stop") stop.abort();
      const { failure } = await result;
      assert.ok(process.kill(pid));
      if (ending !== "a stop") assert.equal(failure, "The command was still running after 3 s.");
    });
});
