import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildVsix } from "../../scripts/tools/build";
import { launchEditor, type Editor } from "../support/editor/launch";
import { until } from "../support/until";

const WINDOWS = 15;
const ID = "gepa-prompt-optimizer.gepa-prompt-optimizer";

/** Only an extension can read the times that the extension host notes. It starts after ours, by its command. */
const MARK_READER = {
  "package.json": {
    name: "other",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.90.0" },
    main: "main.js",
    contributes: { commands: [{ command: "marks.write", title: "Write the Marks" }] },
  },
  "main.js": `const vscode = require("vscode"), fs = require("node:fs");
    exports.activate = () => vscode.commands.registerCommand("marks.write", () => fs.writeFileSync(
      vscode.workspace.workspaceFolders[0].uri.fsPath + "/marks.json",
      JSON.stringify(MonacoPerformanceMarks.getMarks()),
    ));`,
};

/** How long the installed extension takes to start in the real editor, in a workspace with a task. */
export async function activation() {
  await buildVsix();
  const settings = { "gepa.tasks": { a: { target: "a.md", evaluator: "a" } } };
  const editor = await launchEditor({
    workspace: { ".vscode/settings.json": settings },
    extension: MARK_READER,
  });
  const [reported, own]: number[][] = [[], []];
  try {
    for (let count = 0; count < WINDOWS; count++) {
      if (count > 0) await editor.workbench.reload();
      reported.push(await reportedTime(editor));
      own.push(await ownTime(editor));
    }
  } finally {
    await editor.close();
  }
  return { "as VS Code reports it": spreadOf(reported), "in our code": spreadOf(own) };
}

/** Its clock also runs while the extensions that start at the same moment are loaded. */
async function reportedTime({ workbench, page }: Editor): Promise<number> {
  await workbench.runCommand("Developer: Show Running Extensions");
  const time = page
    .locator(".runtime-extensions-editor .extension", { hasText: "GEPA" })
    .locator(".activation-time", { hasText: /\dms/ });
  return Number(/\d+/.exec(await time.innerText()));
}

/** Loading the bundle, and the call of `activate`. */
async function ownTime({ workbench, workspace }: Editor): Promise<number> {
  const file = join(workspace, "marks.json");
  rmSync(file, { force: true });
  await workbench.runCommand("Write the Marks");
  const marks: { name: string; startTime: number }[] = await until(() =>
    JSON.parse(readFileSync(file, "utf8")),
  );
  const at = (step: string) => marks.find(({ name }) => name === `code/extHost/${step}/${ID}`)!.startTime;
  const span = (step: string) => at(`did${step}`) - at(`will${step}`);
  return Math.round(span("LoadExtensionCode") + span("ActivateExtension"));
}

function spreadOf(times: number[]) {
  const sorted = times.toSorted((one, other) => one - other);
  return { "least ms": sorted[0], median: sorted[sorted.length >> 1], most: sorted.at(-1) };
}
