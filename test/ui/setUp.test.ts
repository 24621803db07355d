import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { launchEditor, type Editor } from "../support/editor/launch";
import { ROWS, ROWS_CSV, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { workbookOf } from "../support/workbook";

const KEY = "the-right-key";
const OBJECTIVE = "Send each parcel the right way";

const optimize = async ({ workbench }: Editor, file: string) => {
  await workbench.runCommand("Notifications: Clear All Notifications");
  await workbench.rightClickInExplorer(file);
  await workbench.chooseMenuItem("Optimize this prompt");
};
const settingsOf = ({ workspace }: Editor) =>
  JSON.parse(readFileSync(join(workspace, ".vscode/settings.json"), "utf8"));

// One set-up, in order: each test goes on from the question at which the one before left it.
describe("a set-up in which every step fails", () => {
  let model: ScriptedModel, wrong: ScriptedModel;
  let editor: Editor;
  const change = async (fault: string, question: string) => {
    await editor.workbench.notificationButton(fault, "Change an Answer").click();
    await editor.workbench.choose("Which answer do you want to change?", question);
  };

  before(async () => {
    [model, wrong] = await Promise.all([startScriptedModel(), startScriptedModel({ down: true })]);
    // It lists its models to anyone, and answers only the right key.
    model.options.reply = model.options.preflight = ({ headers }) =>
      headers.authorization === `Bearer ${KEY}`
        ? undefined
        : { status: 401, error: { message: "Wrong key." } };
    editor = await launchEditor({ workspace: { "prompt.md": SEED, "bad.csv": "input,expected\na,air,x\n" } });
    const rows = ROWS.map(({ input, expected }) => [input, `Rang them back about this: ${input}`, expected]);
    const blanks = ["An odd drum", "An odd fan", "An odd mug"].map((input) => [
      input,
      "Not sorted yet",
      null,
    ]);
    const sheets = {
      Cover: [["Parcels of May"]],
      Log: [["Message", "Agent notes", "Team"], ...rows, ...blanks],
    };
    writeFileSync(join(editor.workspace, "log.xlsx"), workbookOf(sheets));
  });
  after(() => Promise.all([editor, model, wrong].map((part) => part.close())));

  it("fills in its answers after Escape, and after Back", async () => {
    const { workbench, page } = editor;
    await optimize(editor, "prompt.md");
    await workbench.reply("What should this text achieve?", OBJECTIVE);
    await workbench.waitForQuickInput("Which examples");
    await workbench.cancelQuickInput();
    await optimize(editor, "prompt.md");
    await workbench.waitForQuickInput("What should this text achieve?");
    await page.keyboard.press("Enter");
    await workbench.waitForQuickInput("Which examples");
    await workbench.quickInput.getByRole("button", { name: /^Back/ }).click();
    await workbench.waitForQuickInput("What should this text achieve?");
    await page.keyboard.press("Enter");
  });

  it("opens a faulty file, and takes another", async () => {
    const { workbench } = editor;
    await workbench.choose("Which examples", "bad.csv");
    await workbench.notificationButton("bad.csv, line 2", "Open File").click();
    await workbench.editor("bad.csv").waitFor();
    await workbench.notificationButton("bad.csv, line 2", "Try Again").waitFor();
    await workbench.screenshot("set-up-fault");
    await change("bad.csv, line 2", "Which examples");
    await workbench.choose("Which examples", "log.xlsx");
  });

  it("asks for the sheet, offers the likely columns, and names every blank answer at once", async () => {
    const { workbench } = editor;
    await workbench.choose("Which sheet", "Log");
    await workbench.choose("How is a result scored?", "equals the right answer");
    await workbench.choose("Which column is the input?", "Message");
    await workbench.waitForQuickInput("Which column is the right answer?");
    assert.deepEqual(await workbench.quickPickItems(), ["Team", "Agent notes"]);
    await workbench.pick("Team");
    await workbench.quickInput.getByText('log.xlsx, lines 10, 11, 12: "Team" is blank in 3 rows.').waitFor();
    await workbench.screenshot("set-up-blanks");
    await workbench.pick("Leave those rows out");
  });

  it("says that an endpoint is down, and takes another address", async () => {
    const { workbench } = editor;
    await workbench.waitForQuickInput("Which model runs the prompt?");
    await workbench.filterAndPick("Another endpoint");
    await workbench.reply("The endpoint's address", wrong.url);
    await workbench.notificationButton(`gave no answer at ${wrong.url}`, "Change an Answer").click();
    await workbench.waitForQuickInput("Which answer do you want to change?");
    await workbench.screenshot("set-up-answers");
    await workbench.pick("The endpoint's address");
    await workbench.reply("The endpoint's address", model.url);
  });

  it("asks again for a key that is refused, and tries a model again that was down", async () => {
    const { workbench } = editor;
    await workbench.choose("Models of 127.0.0.1", "task");
    await workbench.reply("API key for 127.0.0.1", "a-wrong-key");
    await workbench.reply("That key was refused.", KEY);
    await workbench.waitForQuickInput("Which model reflects");
    await workbench.filterAndPick("127.0.0.1…");
    await workbench.waitForQuickInput("Models of 127.0.0.1");
    model.options.down = true;
    await workbench.pick("reflect");
    const again = workbench.notificationButton("gave no answer", "Try Again");
    await again.waitFor();
    model.options.down = false;
    await again.click();
  });

  it("saves nothing while the budget is too small, and then only what worked", async () => {
    const { workbench } = editor;
    await workbench.choose("How much may one run use?", "A number of evaluator calls");
    await workbench.reply("The most evaluator calls", "1");
    await workbench.notificationButton("", "Change an Answer").waitFor();
    assert.equal(existsSync(join(editor.workspace, ".vscode")), false);
    await change("", "The most evaluator calls");
    await workbench.reply("The most evaluator calls", "80");
    await workbench.statusBarItem("GEPA: unconfirmed").waitFor();

    assert.deepEqual(settingsOf(editor)["gepa.tasks"], {
      prompt: {
        target: "prompt.md",
        objective: OBJECTIVE,
        dataset: "log.xlsx",
        sheet: "Log",
        columns: { input: "Message", expected: "Team" },
        evaluator: "equals",
        skipUnlabelled: true,
        budget: { maxCalls: 80 },
      },
    });
    assert.deepEqual(JSON.parse(readFileSync(editor.userSettingsPath, "utf8"))["gepa.providers"], {
      "127.0.0.1": { baseUrl: model.url },
    });
    const tries = model.requests.filter(({ messages }) => messages[0].content === "Reply with OK.");
    assert.equal(tries.filter(({ headers }) => headers.authorization === `Bearer ${KEY}`).length, 2);
  });

  it("keeps the key when its box is left empty by mistake", async () => {
    const { workbench } = editor;
    await workbench.runCommand("GEPA: Set API Key");
    await workbench.waitForQuickInput("Whose key?");
    await workbench.filterAndPick("127.0.0.1");
    await workbench.reply("API key for 127.0.0.1", "");
    await workbench.waitForQuickInput("Remove the stored key");
    await workbench.cancelQuickInput();
    await workbench.runCommand("GEPA: Choose Models");
    await workbench.waitForQuickInput("Which model runs the prompt?");
    await workbench.page.keyboard.type("127.0.0.1");
    await workbench.quickInput.getByText("with your stored key").waitFor();
    await workbench.cancelQuickInput();
  });
});

describe("a mistake in a task leads to the very setting:", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const task = (name: string, more: object) => ({
    target: `${name}.md`,
    dataset: "rows.csv",
    evaluator: "labels",
    ...more,
  });
  const TASKS = {
    key: task("key", { target: undefined, traget: "key.md" }),
    rows: task("rows", { dataset: "rosw.csv" }),
    column: task("column", { columns: { expected: "expcted" } }),
    rubric: task("rubric", { evaluator: "tone" }),
    pattern: task("pattern", { evaluator: "shape" }),
    model: task("model", { taskModel: { name: "ollama/tsak", temperature: 0 } }),
    moved: task("old", {}),
  };

  before(async () => {
    model = await startScriptedModel();
    const settings = {
      "gepa.taskModel": "ollama/reflect",
      "gepa.reflectionModel": "ollama/reflect",
      "gepa.evaluators": {
        labels: { type: "checks", checks: [{ type: "equals" }] },
        tone: { type: "critic", rubricFile: "tone.md" },
        shape: { type: "checks", checks: [{ type: "equals" }, { type: "regex", value: "(air" }] },
      },
      "gepa.tasks": TASKS,
    };
    const prompts = Object.fromEntries(Object.keys(TASKS).map((name) => [`${name}.md`, SEED]));
    editor = await launchEditor({
      workspace: { ...prompts, "rows.csv": ROWS_CSV, ".vscode/settings.json": settings },
      env: { OLLAMA_HOST: model.host },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  for (const [name, message, written] of [
    ["key", 'gepa.tasks.key.traget: there is no such setting. Did you mean "target"?', "traget"],
    ["rows", "gepa.tasks.rows.dataset: there is no file rosw.csv.", "rosw.csv"],
    ["column", /such as expected, in the task's columns\.expected\.(?! Or give)/, "expcted"],
    ["rubric", "gepa.evaluators.tone.rubricFile: there is no file tone.md.", "tone.md"],
    ["pattern", "gepa.evaluators.shape.checks.1.value: the regex check", "(air"],
  ] as const)
    it(`a wrong ${name}`, async () => {
      await optimize(editor, `${name}.md`);
      await editor.workbench.notificationButton(message, "Open Settings").click();
      const [above] = readFileSync(join(editor.workspace, ".vscode/settings.json"), "utf8").split(
        `"${written}"`,
      );
      await editor.workbench.statusBarItem(`Ln ${above.split("\n").length},`).waitFor();
    });

  it("a wrong model of its own, which alone is replaced", async () => {
    const { workbench } = editor;
    await optimize(editor, "model.md");
    await workbench.notificationButton("ollama/tsak", "Choose Models").click();
    await workbench.choose("Which model runs the prompt?", "ollama/task");
    await workbench.statusBarItem("GEPA: unconfirmed").waitFor();
    const settings = settingsOf(editor);
    assert.deepEqual(
      [settings["gepa.tasks"].model.taskModel, settings["gepa.taskModel"]],
      [{ name: "ollama/task", temperature: 0 }, "ollama/reflect"],
    );
  });

  it("a prompt whose file was renamed", async () => {
    await optimize(editor, "moved.md");
    await editor.workbench.choose("a task whose file is missing", "moved");
    await editor.workbench.tab("GEPA: moved").waitFor();
    assert.equal(settingsOf(editor)["gepa.tasks"].moved.target, "moved.md");
  });
});
