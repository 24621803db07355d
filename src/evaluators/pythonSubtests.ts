import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

/** Python runs a `sitecustomize` on its path as it starts. This one imports no runner, and waits for one to load. */
const SITE_CUSTOMIZE = `
import os, sys

def count_in_unittest(runner):
    Result = runner.TextTestResult
    add_subtest, add_success, print_errors = Result.addSubTest, Result.addSuccess, Result.printErrors
    passed, whole = [], []

    def addSubTest(self, test, subtest, err):
        if err is None:
            passed.append(test.id())
        add_subtest(self, test, subtest, err)

    def addSuccess(self, test):
        if passed[-1:] == [test.id()]:
            whole.append(test.id())
        add_success(self, test)

    def printErrors(self):
        print_errors(self)
        if passed:
            self.stream.writeln("Subtests passed: %d. Tests that passed by theirs: %d." % (len(passed), len(whole)))
        del passed[:], whole[:]

    Result.addSubTest, Result.addSuccess, Result.printErrors = addSubTest, addSuccess, printErrors

def count_in_pytest(subtests):
    os.environ["PYTEST_ADDOPTS"] = "-o verbosity_subtests=1 " + os.environ.get("PYTEST_ADDOPTS", "")

class Finder:
    def find_spec(self, name, path=None, target=None):
        count = {"unittest.runner": count_in_unittest, "_pytest.subtests": count_in_pytest}.get(name)
        if not count:
            return None
        from importlib.machinery import PathFinder, SourceFileLoader

        class Loader(SourceFileLoader):
            def exec_module(self, module):
                SourceFileLoader.exec_module(self, module)
                count(module)

        spec = PathFinder.find_spec(name, path)
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = Loader(name, spec.origin)
        return spec

if sys.version_info >= (3, 5):
    sys.meta_path.insert(0, Finder())
    # The one that this stands in front of runs too. Python takes it calmly if there is none.
    sys.path[:] = [one for one in sys.path if one != os.path.dirname(__file__)]
    del sys.modules["sitecustomize"]
    import sitecustomize
`;

/** unittest prints nothing of a subtest that passes, nor does pytest by default. With this environment both do. */
export async function countingSubtests<T>(
  env: NodeJS.ProcessEnv,
  run: (env: NodeJS.ProcessEnv) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "gepa-"));
  try {
    await writeFile(join(folder, "sitecustomize.py"), SITE_CUSTOMIZE);
    return await run({ ...env, PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter) });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
