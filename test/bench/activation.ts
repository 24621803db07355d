import { buildVsix } from "../../scripts/tools/build";
import { launchEditor } from "../support/editor/launch";

const WINDOWS = 5;

/** What the real editor reports for the installed extension, in a workspace with a task. */
export async function activation() {
  await buildVsix();
  const settings = { "gepa.tasks": { a: { target: "a.md", evaluator: "a" } } };
  const { workbench, page, close } = await launchEditor({ workspace: { ".vscode/settings.json": settings } });
  const times: number[] = [];
  try {
    for (let count = 0; count < WINDOWS; count++) {
      if (count > 0) await workbench.reload();
      await workbench.runCommand("Developer: Show Running Extensions");
      const time = page
        .locator(".runtime-extensions-editor .extension", { hasText: "GEPA" })
        .locator(".activation-time", { hasText: /\dms/ });
      times.push(Number(/\d+/.exec(await time.innerText())));
    }
  } finally {
    await close();
  }
  return { activation: { "ms, in each window": times.join(", ") } };
}
