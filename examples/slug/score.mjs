// Scores a candidate for slugify.mjs by the share of tests that it passes.
import { fileURLToPath } from "node:url";
import { runNode } from "../runNode.mjs";
import { CASES } from "./cases.mjs";

console.log(JSON.stringify(score(process.env.GEPA_CANDIDATE_FILE)));

function score(file) {
  const { failure, stdout } = runNode([fileURLToPath(new URL("test.mjs", import.meta.url)), file]);
  // The candidate may print lines of its own.
  const report = stdout?.match(/^Failures: (\[.*\])$/m)?.[1];
  if (!report) return { score: 0, diagnostics: { Error: failure ?? "It exited before the tests ended." } };

  const failures = JSON.parse(report);
  const passed = CASES.length - failures.length;
  const diagnostics = { Passed: `${passed} of ${CASES.length}` };
  if (failures.length > 0) diagnostics.Failures = failures.join("\n");
  return { score: passed / CASES.length, diagnostics };
}
