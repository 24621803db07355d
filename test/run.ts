// `npm test [-- SUITE... --grep PATTERN]`: installs what the suites need, runs them and adds up their results.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { build, buildVsix } from "../scripts/tools/build";
import { explain } from "../scripts/tools/explain";
import { ROOT } from "../scripts/tools/paths";
import { findBrowser } from "./support/editor/browser";
import { temporaryFolder } from "./support/editor/folders";
import { runHostSuite } from "./support/editor/host";
import { readTally, type Tally } from "./support/editor/tally";
import { findEditor, onOldestEditor } from "./support/editor/versions";
import { findProgram, PROGRAMS } from "./support/programs";

const UI_FILES = readdirSync(join(ROOT, "test", "ui")).filter((name) => name.endsWith(".test.ts"));
/** The first run, the review and the panel. */
const CORE_UI_FILES = ["firstRun.test.ts", "panel.test.ts"];
/** VS Code has had tools for agents since 1.95. */
const NEWER_UI_FILES = ["agents.test.ts"];

const SUITES: Record<string, (grep?: string) => Promise<Tally>> = {
  unit: (grep) => runMocha(["--reporter-option", "dots"], grep),
  languages: (grep) => runMocha(slowSuite("languages", "3m"), grep),
  host: (grep) => runHostSuite(ROOT, grep),
  ui: (grep) => runEditorFiles(UI_FILES, grep),
  "oldest-host": (grep) => onOldestEditor(() => runHostSuite(ROOT, grep)),
  "oldest-ui": (grep) => onOldestEditor(() => runEditorFiles(CORE_UI_FILES, grep)),
  "oldest-ui-all": (grep) =>
    onOldestEditor(() =>
      runEditorFiles(
        UI_FILES.filter((name) => !NEWER_UI_FILES.includes(name)),
        grep,
      ),
    ),
  package: (grep) => runMocha(slowSuite("package", "10m"), grep),
};

const ONLY_BY_NAME = ["oldest-ui-all"];

const total: Tally = { passed: 0, failed: 0 };
await runSuites().catch(fail);
console.log(`\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;

async function runSuites() {
  const { values, positionals } = parseArgs({
    options: { grep: { type: "string" } },
    allowPositionals: true,
  });
  const known = Object.keys(SUITES);
  const names = positionals.length > 0 ? positionals : known.filter((name) => !ONLY_BY_NAME.includes(name));
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no suite "${unknown}". Choose from: ${known.join(", ")}.`);

  await fetchToolsFor(names);
  await (names.some((name) => /ui|package/.test(name)) ? buildVsix() : build());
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

/** Before any test, so that what can't be had is named at once, and no download eats a test's time. */
async function fetchToolsFor(suites: string[]) {
  const needs = (pattern: RegExp) => suites.some((name) => pattern.test(name));
  if (needs(/^ui$/)) await findEditor();
  if (needs(/ui/)) await findProgram("python3");
  if (needs(/^oldest-ui/)) await onOldestEditor(findEditor);
  if (needs(/ui/)) await findBrowser();
  if (needs(/languages/)) for (const program of PROGRAMS) await findProgram(program);
}

/** What keeps tests from running counts as a failed test, so the last line never looks clean. */
function fail(error: unknown) {
  console.error(explain(error));
  total.failed++;
}

/** Each file has a process of its own, so that an editor that one leaves behind can't slow the next. */
async function runEditorFiles(names: string[], grep?: string): Promise<Tally> {
  const tally: Tally = { passed: 0, failed: 0 };
  for (const name of names) {
    const result = await runMocha(
      ["--require=./test/support/editor/hooks.ts", ...slowSuite("ui", "3m", name)],
      grep,
    );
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
