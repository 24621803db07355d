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
    [
      "a Go table test",
      "--- FAIL: TestA (0s)\n    --- PASS: TestA/a (0s)\n    --- FAIL: TestA/b (0s)\n        --- PASS: TestA/b/x (0s)\n        --- FAIL: TestA/b/y (0s)\n    --- SKIP: TestA/c (0s)\n    --- PASS: TestA/d (0s)\nFAIL",
      1,
      0.75,
    ],
    [
      "a Go test that fails after its subtests",
      "--- FAIL: TestA (0s)\n    --- PASS: TestA/a (0s)\n--- FAIL: TestB (0s)",
      1,
      1 / 3,
    ],
    [
      "node --test with subtests",
      "▶ table\n  ✔ a (1ms)\n  ✔ b (1ms)\n  ✖ c (1ms)\n✖ table (3ms)\n✔ other (1ms)\nℹ tests 5\nℹ pass 3\nℹ fail 2\n\n✖ failing tests:\n\n✖ c (1ms)",
      1,
      0.75,
    ],
    [
      "node --test with subtests, as TAP",
      "    ok 1 - a\n    ok 2 - b # SKIP\n    not ok 3 - c\nnot ok 1 - table\n# tests 4\n# pass 1\n# fail 2",
      1,
      0.5,
    ],
    [
      "unittest, where only the failed subtests are known",
      "FAIL: test_a (t.T.test_a) (i=1)\nFAIL: test_a (t.T.test_a) (i=2)\nRan 3 tests in 0.1s\n\nFAILED (failures=2)",
      1,
      0.5,
    ],
    [
      "pytest with subtests",
      "SUBFAILED(i=1) t.py::test_a - assert 0\nFAILED t.py::test_a - contains 1 failed subtest\n2 failed, 3 subtests passed in 0.05s",
      1,
      0.75,
    ],
    [
      "pytest with a unittest's subtests",
      "SUBFAILED(i=1) t.py::T::test_a - assert 0\n1 failed, 1 passed, 3 subtests passed in 0.05s",
      1,
      0.75,
    ],
    ["go test", "ok  \texample\t0.002s", 0, 1],
    ["a runner that fails after its tests pass", "3 passed in 0.01s", 2, 0.75],
    ["anything else", "Done.", 0, undefined],
  ];
  for (const [runner, printed, exitCode, share] of cases)
    it(`is read from ${runner}`, () => assert.equal(shareOfTestsPassed(printed, exitCode), share));
});
