// `npm test [-- SUITE... --grep PATTERN]`: installs what the suites need, runs them and adds up their results.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { build, buildVsix } from "../scripts/tools/build";
import { findCodeServer } from "../scripts/tools/codeServer";
import { explain } from "../scripts/tools/explain";
import { ROOT } from "../scripts/tools/paths";
import { findBrowser } from "./support/editor/browser";
import { temporaryFolder } from "./support/editor/folders";
import { runHostSuite } from "./support/editor/host";
import { readTally, type Tally } from "./support/editor/tally";
import { findProgram, PROGRAMS } from "./support/programs";

const SUITES: Record<string, (grep?: string) => Promise<Tally>> = {
  unit: (grep) => runMocha(["--reporter-option", "dots"], grep),
  languages: async (grep) => {
    for (const program of PROGRAMS) await findProgram(program);
    return runMocha(slowSuite("languages", "3m"), grep);
  },
  host: (grep) => runHostSuite(ROOT, grep),
  ui: async (grep) => {
    // Fetched here, so that a download neither eats a test's time nor fails once for each test.
    await findCodeServer();
    await findBrowser();
    await findProgram("python3");
    return runEditorFiles(grep);
  },
  package: (grep) => runMocha(slowSuite("package", "10m"), grep),
};

const total: Tally = { passed: 0, failed: 0 };
const runTwice: string[] = [];
await runSuites().catch(fail);
if (runTwice.length > 0) console.log(`\nFailed at the first try, and ran again: ${runTwice.join(", ")}`);
console.log(`\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;

async function runSuites() {
  const { values, positionals } = parseArgs({
    options: { grep: { type: "string" } },
    allowPositionals: true,
  });
  const known = Object.keys(SUITES);
  const names = positionals.length > 0 ? positionals : known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no suite "${unknown}". Choose from: ${known.join(", ")}.`);

  await (names.includes("ui") || names.includes("package") ? buildVsix() : build());
  for (const name of names) {
    console.log(`\n== ${name} ==`);
    try {
      const { passed, failed } = await SUITES[name](values.grep);
      if (passed + failed === 0 && values.grep === undefined)
        throw new Error(`The ${name} suite ran no tests.`);
      total.passed += passed;
      total.failed += failed;
    } catch (error) {
      fail(error);
    }
  }
  if (total.passed + total.failed === 0) throw new Error(`No test matches "${values.grep}".`);
}

/** What keeps tests from running counts as a failed test, so the last line never looks clean. */
function fail(error: unknown) {
  console.error(explain(error));
  total.failed++;
}

/**
 * The tests of one file share an editor, so one missed click fails the rest. In CI a file that fails runs once
 * more in a new editor, and is named at the end either way. A fault in the product fails both times.
 */
async function runEditorFiles(grep?: string): Promise<Tally> {
  const tally: Tally = { passed: 0, failed: 0 };
  for (const name of readdirSync(join(ROOT, "test", "ui")).filter((name) => name.endsWith(".test.ts"))) {
    const run = () =>
      runMocha(["--require=./test/support/editor/hooks.ts", ...slowSuite("ui", "3m", name)], grep);
    let result = await run();
    if (result.failed > 0 && process.env.CI) {
      runTwice.push(name);
      result = await run();
    }
    tally.passed += result.passed;
    tally.failed += result.failed;
  }
  return tally;
}

/** Mocha would add these files to the unit tests that .mocharc.json names, so that file is left out. */
function slowSuite(folder: string, timeout: string, files = "**/*.test.ts"): string[] {
  const flags = [
    "--no-config",
    "--node-option=import=tsx",
    "--node-option=no-experimental-require-module",
    "--forbid-only",
    "--forbid-pending",
    "--exit",
  ];
  return [...flags, "--timeout", timeout, "--slow", "1m", `test/${folder}/${files}`];
}

async function runMocha(args: string[], grep?: string): Promise<Tally> {
  const path = join(temporaryFolder(), "tally.json");
  const reporter = join(ROOT, "test", "support", "editor", "tallyReporter.cts");
  const result = await execa("mocha", [...args, "--reporter", reporter, ...(grep ? ["--grep", grep] : [])], {
    cwd: ROOT,
    preferLocal: true,
    env: { TEST_TALLY: path },
    stdio: "inherit",
    reject: false,
  });
  const tally = readTally(path);
  // An error thrown after the last test shows only in the exit code.
  return { ...tally, failed: Math.max(tally.failed, result.failed ? 1 : 0) };
}
