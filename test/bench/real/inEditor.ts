import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { jsonResult } from "../../../src/reports/result";
import { Journal } from "../../../src/runs/journal";
import { savedRunFolders } from "../../../src/runs/runFolders";
import { launchEditor } from "../../support/editor/launch";
import { until } from "../../support/until";

const HOURS = 3_600_000;

/** Runs a workspace's task on prompt.md as a user would, in VS Code with the installed .vsix, and accepts the finalist. */
export async function inEditor(workspace: string, baseUrl: string) {
  const userSettings = { "gepa.providers": { local: { baseUrl, free: true } } };
  const { workbench, page, close } = await launchEditor({ workspace, userSettings });
  try {
    await workbench.openFile("prompt.md");
    await workbench.rightClickInEditor("prompt.md");
    await workbench.chooseMenuItem("Optimize this prompt");
    await workbench
      .statusBarItem(/GEPA: (confirmed|unconfirmed|worse|no change)/)
      .waitFor({ timeout: 3 * HOURS });
    const { state } = await Journal.load((await savedRunFolders(workspace))[0]);
    const result = jsonResult(state, state.ending!);
    const finalist = result.finalist!;
    if (finalist.id === state.candidates[0].id) return result;

    await workbench.runCommand("View: Toggle Primary Side Bar Visibility");
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    await workbench
      .codeLens(/Accept$/)
      .first()
      .waitFor();
    await workbench.screenshot("real-run");
    await page.keyboard.press("ControlOrMeta+Shift+Enter");
    await workbench.editor("prompt.md").waitFor();
    await page.keyboard.press("ControlOrMeta+s");
    await until(async () => {
      const saved = await readFile(join(workspace, "prompt.md"), "utf8");
      if (saved !== finalist.text) throw new Error(`The file holds another text than the result:\n${saved}`);
    });
    return { ...result, best: finalist };
  } finally {
    await close();
  }
}
