import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { launchEditor, type Editor } from "../support/editor/launch";
import { IMPROVED, LEARNED_RULE, ROWS_CSV, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const LONG = Array.from({ length: 130 }, (_, at) => `Bay ${at + 1} holds parcels.\n`).join("");
const PARAGRAPH =
  "You sort parcels for a depot by the river. The depot opens at six and closes at ten. Drivers wait at the north gate, and pilots at the south gate. Answer air or road.\n";
const MOVED = "Parcels of depot %s\nSort each parcel.\nBe kind.\nAnswer air or road.\nBe brief.";
const OLD_TEXT =
  "You are a helpful assistant for a depot.\n\nRead the message and work out what to do with the item that it names.\n\nReply with one word only.\n";
const NEW_TEXT = `# Role\nDecide how goods travel.\n\n# Rules\n${LEARNED_RULE}\nEverything else goes by road, however heavy or fragile it may be.\n\n# Format\nWrite air or road, in small letters.\n`;

/** By file: its target, what it holds, and what the reflection makes of its prompt. */
const PROMPTS: Record<string, [target: string, source: string, proposal: string]> = {
  "long.md": [
    "long.md",
    LONG,
    `${LONG.replace("Bay 2 holds", "Bay 2 holds small").replace("Bay 70 holds", "Bay 70 holds big")}${LEARNED_RULE}`,
  ],
  "typed.txt": [
    "typed.txt",
    PARAGRAPH,
    `${PARAGRAPH.replace("air or road", "air or road in one word")}\n${LEARNED_RULE}`,
  ],
  "line.json": ["line.json#prompt", JSON.stringify({ prompt: SEED }), IMPROVED],
  "moved.py": [
    "moved.py#P",
    `P = """${MOVED}"""\n`,
    `Sort each parcel.\nBe kind.\nAnswer air or road.\nParcels of depot %s\nBe brief.\n${LEARNED_RULE}`,
  ],
  "pair.txt": ["pair.txt", SEED, IMPROVED],
  "whole.txt": ["whole.txt", OLD_TEXT, NEW_TEXT],
};

describe("a review", () => {
  let model: ScriptedModel;
  let editor: Editor;
  let proposal = "";
  const onDisk = (file: string) => readFileSync(join(editor.workspace, file), "utf8");
  const press = async (...keys: string[]) => {
    for (const key of keys) await editor.page.keyboard.press(key);
  };
  const shownLine = (text: string) =>
    editor.workbench
      .diff()
      .locator(".editor.modified .view-line", { hasText: new RegExp(text.replaceAll(" ", "\\s")) });
  const focusedPreview = () => editor.workbench.diff().locator(".editor.modified .monaco-editor.focused");
  const saved = async (file: string, text: string) => {
    await until(async () => {
      await press("ControlOrMeta+s");
      assert.equal(onDisk(file), text);
    });
  };
  const review = async (file: string, button = "Review changes") => {
    const { workbench } = editor;
    proposal = PROMPTS[file][2];
    await workbench.runCommand("View: Close All Editor Groups");
    await workbench.tab(/./).first().waitFor({ state: "hidden" });
    await workbench.runCommand("Notifications: Clear All Notifications");
    await workbench.rightClickInExplorer(file);
    await workbench.chooseMenuItem("Optimize this prompt");
    await workbench.result(/Yes, it is better/, 90_000);
    await workbench.panel().getByRole("button", { name: button, exact: true }).first().click();
    await focusedPreview().waitFor();
    await workbench
      .codeLens(/Accept$/)
      .first()
      .waitFor();
  };

  before(async () => {
    model = await startScriptedModel({
      reply: ({ model, messages: [{ content }] }) => {
        // The pair works only with the rule in both texts, so that both changes are kept.
        const timesOf = (words: string) => content.split(words).length - 1;
        if (model === "task" && timesOf("Answer air or road.") === 2 && timesOf(LEARNED_RULE) < 2)
          return "road";
        return model === "reflect" && content.includes("<current>")
          ? `<diagnosis>It never says when to fly.</diagnosis>\n<proposal>\n${proposal.trimEnd()}\n</proposal>`
          : undefined;
      },
    });
    const tasks = Object.entries(PROMPTS).map(
      ([file, [target]]) =>
        [
          file.split(".")[0],
          { target, dataset: "rows.csv", evaluator: "labels", mode: "multi-task" },
        ] as const,
    );
    const pair = {
      ...tasks[0][1],
      target: undefined,
      targets: { one: "pair.txt", two: "twin.txt" },
      search: { components: "together" },
    };
    const settings = {
      "gepa.taskModel": "ollama/task",
      "gepa.reflectionModel": "ollama/reflect",
      "gepa.evaluators": { labels: { type: "checks", checks: [{ type: "equals" }] } },
      "gepa.tasks": { ...Object.fromEntries(tasks), pair },
    };
    const files = Object.fromEntries(Object.entries(PROMPTS).map(([file, [, source]]) => [file, source]));
    editor = await launchEditor({
      workspace: { ...files, "twin.txt": SEED, "rows.csv": ROWS_CSV, ".vscode/settings.json": settings },
      env: { OLLAMA_HOST: model.host },
      userSettings: { "workbench.editorAssociations": { "*.md": "vscode.markdown.preview.editor" } },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("is a text diff where Markdown opens as a preview, and the keys go from hunk to hunk", async () => {
    await review("long.md");
    await editor.workbench.codeLens("Whole text: confirmed").waitFor();
    await press("Alt+ArrowDown");
    await shownLine("Bay 70 holds big").waitFor();
    await press("Alt+ArrowUp");
    await shownLine("Bay 2 holds small").waitFor();

    await press("ControlOrMeta+Enter", "ControlOrMeta+Enter");
    await shownLine(LEARNED_RULE).waitFor();
    await saved("long.md", PROMPTS["long.md"][2].replace(LEARNED_RULE, ""));
    assert.deepEqual(await editor.workbench.messages(), []);
  });

  it("settles no hunk that is off screen, and shows it instead", async () => {
    await press("ControlOrMeta+Home");
    await shownLine("Bay 1 holds").waitFor();
    await press("ControlOrMeta+Enter");
    await shownLine(LEARNED_RULE).waitFor();
    await editor.workbench.codeLens(/Reject$/).waitFor();
    assert.equal(await editor.page.locator(".tab.dirty").count(), 0);
  });

  it("shows the score of a mix, and keeps the run in view", async () => {
    const { workbench } = editor;
    await workbench.codeLens("Score this mix").click();
    await workbench.codeLens(/This mix: 50%.*, your original: 50%/).waitFor();
    await workbench.notification("This mix scored 50%").waitFor();
    await workbench.statusBarItem("GEPA: confirmed").waitFor();
    await workbench.result(/Yes, it is better/);
    await workbench.screenshot("review-mix");
  });

  it("undoes and redoes the rejection that closed it", async () => {
    const { workbench } = editor;
    await workbench.codeLens(/Reject$/).click();
    await workbench.tab("review version 1").waitFor({ state: "hidden" });
    await workbench.codeLens("Last run: confirmed").or(workbench.focusedEditor("long.md")).first().waitFor();
    await press("ControlOrMeta+z");
    await workbench.codeLens(/Reject$/).waitFor();
    assert.equal(await editor.page.locator(".tab.dirty").count(), 0);
    await press("ControlOrMeta+y");
    await workbench.tab("review version 1").waitFor({ state: "hidden" });
    await press("ControlOrMeta+Home");
    await workbench.codeLens("Last run: confirmed").waitFor();
  });

  it("merges a word typed in the paragraph, and shows both sides of a real conflict", async () => {
    const { workbench, page } = editor;
    const typeAt = async (words: string, text: string) => {
      await workbench.openFile("typed.txt");
      await workbench.select("typed.txt", words);
      await page.keyboard.type(text);
      await workbench.tab("review version 1").click();
    };
    await review("typed.txt");
    await typeAt("river", "canal");
    await shownLine("canal").first().waitFor();
    await until(async () => assert.equal(await workbench.codeLens(/Accept$/).count(), 2));

    await typeAt("road", "road only");
    await workbench.codeLensLabel("Conflict with your edit").waitFor();
    await workbench.screenshot("review-conflict-light");
    await workbench.codeLens("Accept All").click();
    await workbench.notification(/: Accept All skipped 1 conflict|^Accept All skipped 1 conflict/).waitFor();
    await press("ControlOrMeta+Shift+Enter");
    await workbench.notification("Nothing was changed. Accept All skipped 1 conflict").waitFor();
    await workbench.setTheme("Dark Modern");
    await focusedPreview().waitFor();
    await press("ControlOrMeta+Enter");
    await workbench.quickPickItem("Keep Both").waitFor();
    await workbench.screenshot("review-conflict-dark");
    await workbench.pick("Use Proposal");
    await workbench.tab("review version 1").waitFor({ state: "hidden" });
    await saved("typed.txt", `${PROMPTS["typed.txt"][2].replace("river", "canal")}\n`);
  });

  it("keeps both hunks of a one-line string within reach in a narrow window", async () => {
    const { workbench, page } = editor;
    await review("line.json");
    await page.setViewportSize({ width: 960, height: 640 });
    await workbench.codeLens("1 of 2").click();
    await workbench.codeLens("2 of 2").waitFor();
    await workbench.screenshot("review-one-line-narrow");
    const [lens, diff] = [
      await workbench.codeLens("2 of 2").boundingBox(),
      await workbench.diff().boundingBox(),
    ];
    assert.ok(lens!.x + lens!.width < diff!.x + diff!.width);
    await workbench.codeLens(/Accept$/).click();
    await saved("line.json", JSON.stringify({ prompt: `${SEED}${LEARNED_RULE}\n` }));
    await page.setViewportSize({ width: 1440, height: 900 });
  });

  it("refuses half of a moved %s line, and offers both halves", async () => {
    const { workbench } = editor;
    await review("moved.py");
    await press("ControlOrMeta+Enter");
    await workbench.notificationButton("Alone, that would break", "Accept Them Together").waitFor();
    await workbench.screenshot("review-move");
    assert.equal(await editor.page.locator(".tab.dirty").count(), 0);
    await workbench.notificationButton("Alone, that would break", "Accept Them Together").click();
    await saved("moved.py", `P = """${PROMPTS["moved.py"][2].replace(`\n${LEARNED_RULE}`, "")}"""\n`);
  });

  it("undoes an Accept All of two files, and saves both with one Ctrl+S", async () => {
    const { workbench } = editor;
    // The winner puts one of the two texts back, since the other is enough.
    await review("pair.txt", "Review version 1");
    await workbench.diff().locator('.monaco-editor.focused[data-uri*="pair.txt"]').waitFor();
    for (const undoes of [true, false]) {
      await workbench.codeLens("Accept All").click();
      await workbench.tab("(review").first().waitFor({ state: "hidden" });
      await workbench.focusedEditor("pair.txt").waitFor();
      if (!undoes) break;
      await press("ControlOrMeta+z");
      await workbench.tab("twin.txt (review").waitFor();
      await workbench.diff().locator('.monaco-editor.focused[data-uri*="pair.txt"]').waitFor();
    }
    await saved("pair.txt", IMPROVED);
    await until(() => assert.equal(onDisk("twin.txt"), IMPROVED));
  });

  it("offers a rewrite as one change, with both texts in view", async () => {
    const { workbench, page } = editor;
    await review("whole.txt");
    await workbench.codeLensLabel("Rewritten as a whole").waitFor();
    await shownLine("helpful").first().waitFor();
    await shownLine("Decide").first().waitFor();
    assert.equal(await workbench.codeLens(/Accept$/).count(), 1);
    await workbench.screenshot("review-rewrite-dark");
    await workbench.setTheme("Light Modern");
    await page.setViewportSize({ width: 1100, height: 700 });
    await workbench.screenshot("review-rewrite-light-narrow");
    await workbench.codeLens(/Accept$/).click();
    await saved("whole.txt", NEW_TEXT);
  });
});
