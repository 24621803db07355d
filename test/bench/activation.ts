import { buildVsix } from "../../scripts/tools/build";
import { launchEditor } from "../support/editor/launch";

/** What the real editor reports for the installed extension, in a workspace with a task. */
export async function activation() {
  await buildVsix();
  const settings = { "gepa.tasks": { a: { target: "a.md", evaluator: "a" } } };
  const { workbench, page, close } = await launchEditor({ workspace: { ".vscode/settings.json": settings } });
  try {
    await workbench.runCommand("Developer: Show Running Extensions");
    const time = page
      .locator(".runtime-extensions-editor .extension", { hasText: "GEPA" })
      .locator(".activation-time");
    return { activation: { reported: await time.innerText() } };
  } finally {
    await close();
  }
}
