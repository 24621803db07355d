import { readdir } from "node:fs/promises";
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

  // Mocha's own loader tries require() first, but the host gives `vscode` to an ES module only on import().
  const files = (await readdir(new URL(".", import.meta.url))).filter((name) => name.endsWith(".test.js"));
  for (const file of files.sort()) {
    mocha.suite.emit("pre-require", globalThis, file, mocha);
    await import(new URL(file, import.meta.url).href);
  }

  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} failed in the extension host.`);
}
