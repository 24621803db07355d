import assert from "node:assert/strict";
import { CommandEvaluator } from "../../../src/evaluators/commandEvaluator";
import { WorkspaceCopies } from "../../../src/evaluators/workspace/workspaceCopies";
import { NO_ROW } from "../../../src/record/row";
import { fakeContext } from "../../support/callContext";
import { temporaryFolder } from "../../support/editor/folders";

const tableOf = (name: string, rows: number, passing: number) => `
    def test_${name}(self):
        for i in range(${rows}):
            with self.subTest(i=i):
                self.assertLess(i, ${passing})
`;

async function scoreOf(tests: string, files = {}, env = {}) {
  const source = `import os, unittest\nclass T(unittest.TestCase):${tests}`;
  const folder = temporaryFolder({ "test_it.py": source, ...files });
  const copies = await WorkspaceCopies.plan(folder, { filesWith: () => new Map() });
  const options = { command: "python3 -m unittest", timeoutSeconds: 30, extension: ".md", folder, copies };
  try {
    const evaluator = new CommandEvaluator({ ...options, env: { ...process.env, ...env } });
    const outcome = await evaluator.evaluate({ prompt: "Sort." }, NO_ROW, fakeContext());
    return outcome.status === "scored" ? outcome.score : outcome.error;
  } finally {
    await copies.remove();
  }
}

describe("unittest's subtests", () => {
  it("count one by one", async () => assert.equal(await scoreOf(tableOf("a", 10, 7)), 0.7));

  it("count in their test's place, beside plain tests", async () => {
    const tests = `${tableOf("a", 4, 1)}${tableOf("b", 5, 5)}\n    def test_c(self): pass`;
    assert.equal(await scoreOf(tests), 0.7);
  });

  it("are counted without hiding the project's own path or start-up code", async () => {
    const files = { "lib/sitecustomize.py": 'import os\nos.environ["OWN"] = "yes"' };
    const tests = `${tableOf("a", 3, 0)}\n    def test_b(self): os.environ["OWN"]`;
    assert.equal(await scoreOf(tests, files, { PYTHONPATH: "lib" }), 0.25);
  });
});
