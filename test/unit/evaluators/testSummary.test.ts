import assert from "node:assert/strict";
import { shareOfTestsPassed } from "../../../src/evaluators/testSummary";

describe("the share of tests passed", () => {
  const cases: [runner: string, printed: string, exitCode: number, share: number | undefined][] = [
    ["pytest", "E  assert '9 passed'\n==== 1 failed, 2 passed, 1 error in 0.03s ====", 1, 0.5],
    ["pytest -q", "3 passed, 1 skipped in 0.01s", 0, 1],
    ["unittest", "Ran 5 tests in 0.001s\n\nFAILED (failures=1, errors=1, skipped=1)", 1, 0.5],
    ["node --test", "ℹ tests 4\nℹ pass 3\nℹ fail 1", 1, 0.75],
    ["mocha", "  3 passing (5ms)\n  1 failing", 1, 0.75],
    ["Jest", "Test Suites: 1 failed, 1 total\nTests:       1 failed, 3 passed, 4 total", 1, 0.75],
    ["Vitest", " Test Files  1 failed (1)\n      Tests  1 failed | 3 passed (4)", 1, 0.75],
    [
      "cargo",
      "test result: ok. 2 passed; 0 failed; 0 ignored\ntest result: FAILED. 1 passed; 1 failed; 0 ignored",
      101,
      0.75,
    ],
    ["go test -v", "--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.00s)\nFAIL", 1, 0.5],
    ["go test", "ok  \texample\t0.002s", 0, 1],
    ["a runner that fails after its tests pass", "3 passed in 0.01s", 2, 0.75],
    ["anything else", "Done.", 0, undefined],
  ];
  for (const [runner, printed, exitCode, share] of cases)
    it(`is read from ${runner}`, () => assert.equal(shareOfTestsPassed(printed, exitCode), share));
});
