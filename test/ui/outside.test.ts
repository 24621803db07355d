import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "mocha";
import { claudeStandIn } from "../support/claude";
import { launchEditor } from "../support/editor/launch";
import { IMPROVED, LEARNED_RULE, SEED } from "../support/parcels";
import { useServers } from "../support/server";

describe("what leaves the machine", () => {
  const serve = useServers();

  it("is approved first, and again when it changes, and the research shows its sources", async () => {
    const { url, received } = await serve(({ body }) => [
      200,
      { score: Number(String(body.candidate).includes(LEARNED_RULE)) },
    ]);
    const settingsWith = (path: string) => ({
      "gepa.reflectionModel": "claude-code/default",
      "gepa.evaluators": { service: { type: "http", url: url + path, range: [0, 1] } },
      "gepa.tasks": { [path.slice(1)]: { target: "prompt.md", evaluator: "service", research: true } },
    });
    const executable = join(claudeStandIn({ result: `<proposal>${IMPROVED}</proposal>` }), "claude");
    const { workbench, page, workspace, close } = await launchEditor({
      workspace: { "prompt.md": SEED, ".vscode/settings.json": settingsWith("/one") },
      userSettings: { "gepa.providers": { "claude-code": { executable } } },
    });
    try {
      await workbench.openFile("prompt.md");
      await workbench.runCommand("GEPA: Optimize this prompt");
      await workbench.dialog(`${url}/one`).waitFor();
      assert.equal(received.length, 0);
      await workbench.dialogButton("Send").click();
      await workbench.dialog("may quote them to a search engine").waitFor();
      await workbench.dialogButton("Allow").click();
      await workbench.statusBarItem("GEPA: confirmed").waitFor();
      await (
        await workbench.panelTab("Iterations")
      )
        .getByRole("link", { name: "https://docs.invalid/air" })
        .waitFor();
      await workbench.screenshot("research");

      writeFileSync(join(workspace, ".vscode/settings.json"), JSON.stringify(settingsWith("/two")));
      await workbench.codeLens("Optimize").and(page.locator('[title="Run the task two"]')).click();
      await workbench.dialog(`${url}/two`).waitFor();
      assert.ok(received.every((request) => request.url === "/one"));
    } finally {
      await close();
    }
  });
});
