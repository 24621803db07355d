import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { HAS_RULE, learnsFromExamples } from "../support/cli";
import { launchEditor, type Editor } from "../support/editor/launch";
import { REWORDED_OPENING, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const parcels = (urgent: number, slow: number) =>
  [
    "input,expected",
    ...Array.from({ length: urgent }, (_, number) => `An urgent parcel #${number};,air`),
    ...Array.from({ length: slow }, (_, number) => `A slow parcel #${number};,road`),
  ].join("\n");

describe("the verdict, in the editor,", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const optimize = async (file: string) => {
    await editor.workbench.rightClickInExplorer(file);
    await editor.workbench.chooseMenuItem("Optimize this prompt");
  };
  const savedSplit = () => {
    const folder = join(editor.workspace, ".gepa", "splits");
    const sides: Record<string, string[]>[] = readdirSync(folder).flatMap(
      (file) => JSON.parse(readFileSync(join(folder, file), "utf8")).sides ?? [],
    );
    return {
      sealed: sides.flatMap(({ sealed }) => sealed),
      searched: sides.flatMap(({ searched }) => searched),
    };
  };

  const addToTask = async (name: string, more: object) => {
    const { workbench, page } = editor;
    const file = join(editor.workspace, ".vscode/settings.json");
    const settings = JSON.parse(readFileSync(file, "utf8"));
    Object.assign(settings["gepa.tasks"][name], more);
    // The lens of a new task shows that the editor has read the file.
    settings["gepa.tasks"][`after-${name}`] = { target: `after-${name}.md`, evaluator: "labels" };
    await workbench.openFile(`after-${name}.md`);
    writeFileSync(file, JSON.stringify(settings, undefined, 2));
    await workbench
      .codeLens("Optimize")
      .and(page.locator(`[title="Run the task after-${name}"]`))
      .waitFor();
  };

  before(async () => {
    model = await startScriptedModel();
    const settings = {
      "gepa.taskModel": "ollama/task",
      "gepa.reflectionModel": "ollama/reflect",
      "gepa.evaluators": {
        labels: { type: "checks", checks: [{ type: "equals" }] },
        noting: { type: "command", command: "sh noting.sh" },
      },
      "gepa.tasks": {
        many: { target: "many.md", dataset: "many.csv", evaluator: "labels" },
        shown: { target: "shown.md", dataset: "shown.csv", evaluator: "labels" },
        grouped: {
          target: "grouped.md",
          dataset: "grouped.csv",
          evaluator: "labels",
          columns: { group: "chat" },
        },
        trial: { target: "trial.md", dataset: "trial.csv", evaluator: "labels" },
        noted: { target: "noted.md", evaluator: "noting" },
        easy: { target: "easy.md", dataset: "easy.csv", evaluator: "labels", validator: "echo fine" },
      },
    };
    editor = await launchEditor({
      workspace: {
        "many.md": SEED,
        "many.csv": parcels(30, 30),
        ".vscode/settings.json": settings,
        "shown.md": SEED,
        "shown.csv": parcels(30, 30).replaceAll("parcel", "crate"),
        "grouped.md": SEED,
        "grouped.csv": parcels(30, 30).replaceAll("parcel", "sack"),
        "trial.md": SEED,
        "trial.csv": parcels(30, 30)
          .replaceAll("parcel", "tube")
          .replace(
            /expected$|air$|road$/gm,
            (cell) => `${cell},${cell === "expected" ? "group" : `arm ${cell}`}`,
          ),
        "noted.md": SEED,
        "notes.txt": "",
        "after-trial.md": SEED,
        "after-noted.md": SEED,
        // It stands in for someone who saves a file during the verdict.
        "noting.sh": `grep -qs testStarted .gepa/runs/*-noted-*/journal.jsonl && echo $$ >> notes.txt; ${HAS_RULE}`,
        "easy.md": SEED,
        "easy.csv": parcels(4, 20).replaceAll("parcel", "box"),
      },
      env: { OLLAMA_HOST: model.host },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("confirms a gain on rows that the panel never shows", async () => {
    await optimize("many.md");
    const panel = editor.workbench.panel();
    await editor.workbench.result(
      /50% your prompt → 100% version 2\+50 points on 18 examples kept aside: 9 fixed, 0 broken\..*Yes, it is better/,
    );
    await editor.workbench.statusBarItem("GEPA: confirmed").waitFor();
    const titles = await panel
      .locator(".heatmap .cell")
      .evaluateAll((cells) => cells.map((cell) => cell.title));
    const sealed = new Set(model.requests.slice(-36).map(({ messages }) => messages[1].content));
    assert.equal(sealed.size, 18);
    assert.ok(titles.length >= 42);
    assert.deepEqual(
      titles.filter((title) => sealed.has(title.split("\n")[1])),
      [],
    );
    await editor.workbench.screenshot("verdict");
  });

  it("offers the finalist as it was written", async () => {
    await editor.workbench.panel().getByRole("button", { name: "Review changes" }).click();
    const [rejections, { workbench }] = [editor.workbench.codeLens(/Reject$/), editor];
    await rejections.nth(1).waitFor();
    assert.ok((await workbench.diffText()).includes(REWORDED_OPENING));
    assert.equal(await workbench.codeLensLabel(/of your rows/).count(), 0);
    await rejections.first().click();
    await rejections.nth(1).waitFor({ state: "hidden" });
    await rejections.click();
    await workbench.tab("(review").waitFor({ state: "hidden" });
  });

  it("reveals one sealed row, which unseals it", async () => {
    const { workbench } = editor;
    const before = savedSplit();
    await workbench.panel().getByRole("button", { name: "Reveal an example" }).click();
    await workbench.waitForQuickInput("Which example?");
    await workbench.pick("Example 1 of those fixed");
    await workbench.panel().getByText("fixed, and no longer kept aside").waitFor();
    await workbench.panel().locator("dd", { hasText: "An urgent parcel" }).waitFor();
    const added = savedSplit().searched.filter((key) => !before.searched.includes(key));
    assert.equal(added.length, 1);
    assert.ok(before.sealed.includes(added[0]));

    const size = editor.page.viewportSize()!;
    await workbench.setTheme("Dark Modern");
    await workbench.panel().locator("body.vscode-dark").waitFor();
    await editor.page.setViewportSize({ width: 1000, height: 800 });
    await workbench.screenshot("verdict-dark-narrow");
    await editor.page.setViewportSize(size);
  });

  it("then asks for no more budget, which it could not use, and offers a new run", async () => {
    const { workbench } = editor;
    await workbench.runCommand("GEPA: Resume");
    await workbench.choose("Which run?", /^many$/);
    await workbench.notificationButton("which rows are sealed", "Start a New Run").click();
    await workbench.result("on 17 examples kept aside");
  });

  it("says how many rows a winner holds as examples, and marks them in the diff", async () => {
    const { workbench } = editor;
    model.options.reply = learnsFromExamples;
    await optimize("shown.md");
    await workbench.result(/The new text holds 21 of your examples\..*Yes, it is better/);
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    await workbench.codeLensLabel(/Holds 21 of your rows/).waitFor();
    await workbench.screenshot("examples");
    await workbench.codeLens(/Reject$/).click();
    await workbench.tab("(review").waitFor({ state: "hidden" });
  });

  it("names a group column that the rows lack, and then tests each group as one", async () => {
    const { workbench } = editor;
    model.options.reply = undefined;
    await optimize("grouped.md");
    await workbench.notificationButton("gepa.tasks.grouped.columns.group", "Open Settings").waitFor();
    const [header, ...rows] = parcels(60, 60).replaceAll("parcel", "sack").split("\n");
    const grouped = [`${header},chat`, ...rows.map((row, at) => `${row},${at >> 1}`)];
    writeFileSync(join(editor.workspace, "grouped.csv"), grouped.join("\n"));
    await workbench.runCommand("Notifications: Clear All Notifications");
    await optimize("grouped.md");
    await workbench.tab("GEPA: grouped").waitFor();
    await workbench.result(/9 fixed, 0 broken\..*Yes, it is better/);
  });

  it("stops before spending where a column named group leaves too few groups, and runs once that is off", async () => {
    const { workbench } = editor;
    const paid = model.requests.length;
    await optimize("trial.md");
    await workbench.notificationButton('the column "group" count as one', "Open Settings").click();
    await workbench.editor("settings.json").waitFor();
    assert.equal(model.requests.length, paid);
    await addToTask("trial", { columns: { group: "none" } });
    await optimize("trial.md");
    await workbench.tab("GEPA: trial").waitFor();
    await workbench.result(/on 18 examples.*Yes, it is better/);
  });

  it("pauses when a file changes during the test, and goes on once that file is ignored", async () => {
    const { workbench } = editor;
    await optimize("noted.md");
    await workbench.dialogButton("Run").click();
    await workbench.notificationButton("notes.txt changed during the run", "Open Settings").waitFor();
    await addToTask("noted", { ignoreChanges: "notes.txt" });
    await workbench.notificationButton("notes.txt changed during the run", "Resume").click();
    await workbench.statusBarItem("GEPA: confirmed").waitFor();
  });

  it("asks before a validator runs, and offers to add rows where these can prove little", async () => {
    const { workbench } = editor;
    model.options.reply = ({ model }) => (model === "reflect" ? { hang: true } : undefined);
    await optimize("easy.md");
    await workbench.dialog("Run this workspace's validator?").waitFor();
    await workbench.dialogButton("Run").click();
    await until(() => assert.equal(model.hanging.size, 1));
    await workbench.screenshot("underpowered");
    await workbench.panel().getByText("Even a perfect version").waitFor();
    await workbench.panel().getByRole("button", { name: "Stop and add examples" }).click();
    await workbench.editor("easy.csv").waitFor();
    await workbench.statusBarItem("GEPA: stopped").waitFor();
  });
});
