import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { format } from "node:util";
import Mocha from "mocha";
import TallyReporter from "../support/editor/tallyReporter.cts";

/** VS Code calls this inside the extension host. It runs the bundled tests that lie beside it. */
export async function run(): Promise<void> {
  // The host forwards console.log's arguments without filling in its placeholders.
  Mocha.reporters.Base.consoleLog = (...args: unknown[]) => console.log(format(...args));
  const mocha = new Mocha({
    ui: "bdd",
    reporter: TallyReporter,
    timeout: 60_000,
    forbidOnly: true,
    forbidPending: true,
    grep: process.env.TEST_GREP,
  });

  const files = (await readdir(__dirname)).filter((name) => name.endsWith(".test.cjs"));
  for (const file of files.sort()) mocha.addFile(join(__dirname, file));

  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} failed in the extension host.`);
}
