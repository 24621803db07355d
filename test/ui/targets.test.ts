import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { after, before, describe, it } from "mocha";
import { ROOT } from "../../scripts/tools/paths";
import { temporaryFolder } from "../support/editor/folders";
import { launchEditor, type Editor } from "../support/editor/launch";
import { findProgram } from "../support/programs";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const LIMIT = 'Use at most 80 words, as {"reply": "…"}.';
const RUBY = `def reply(city)
  prompt = <<~TEXT
    Answer riders of #{city}.
    Be brief.
  TEXT
  ask(prompt, fallback: "We will write to you soon.")
end
`;
const EDITS = [
  ["Be brief.", 'Be brief.\nNever say "#@depot".'],
  ["service.\nThe customer", `service.\n${LIMIT}\nThe customer`],
  ["Tell them that they will get their money back soon.", "Promise no refund."],
  ["Answer from what you know.", "Call `find_station` for ${places}."],
  ["Finds a station.", 'Finds a station "near" a place.'],
];

describe("prompts where they live, in the examples:", () => {
  let model: ScriptedModel;
  let editor: Editor;
  let python: string;
  const onDisk = (file: string) => readFileSync(join(editor.workspace, file), "utf8");
  const tasks = () => JSON.parse(onDisk(".vscode/settings.json"))["gepa.tasks"];
  const rightClick = async (file: string, line: string, item: string) => {
    await editor.workbench.openFile(file);
    await editor.workbench.openMenuAt(file, line);
    await editor.workbench.chooseMenuItem(item);
  };
  const setUp = async (command: string) => {
    const { workbench } = editor;
    await workbench.waitForQuickInput("What should this text achieve?");
    await workbench.answer("Keep the house rules");
    await workbench.waitForQuickInput("Which examples");
    await workbench.pick("No examples");
    await workbench.waitForQuickInput("How is a result scored?");
    await workbench.pick("own tests pass");
    await workbench.waitForQuickInput("The command that runs the tests");
    await workbench.answer(command);
    await workbench.waitForQuickInput("How much may one run use?");
    await workbench.pick("The standard budget");
  };

  before(async () => {
    python = await findProgram("python3");
    model = await startScriptedModel({
      reply: ({ messages }) => {
        const parent = /<current>\n([^]*?)\n<\/current>/.exec(messages[0].content)![1];
        const text = EDITS.reduce((text, [old, next]) => text.replace(old, () => next), parent);
        return `<diagnosis>The tests ask for $(bug) more.</diagnosis>\n<proposal>\n${text}\n</proposal>`;
      },
    });
    const workspace = temporaryFolder({
      ".vscode/settings.json": { "gepa.reflectionModel": "ollama/reflect" },
      "AGENTS.md": "Be brief.\n",
      "reply.rb": RUBY,
      "check.mjs": `import { readFileSync } from "node:fs";
        const RULE = "Be brief. Never say";
        const source = readFileSync("reply.rb", "utf8");
        console.log(RULE.split(" ").filter((word) => source.includes(word)).length / 4);`,
      "Reply.swift": 'let prompt = "Answer each rider in one line."\n',
      "built.py": 'P = "Sort each parcel for the depot of " + city\n',
    });
    for (const name of ["support", "agent"])
      cpSync(join(ROOT, "examples", name), join(workspace, name), { recursive: true });
    const PATH = [dirname(python), process.env.PATH].join(delimiter);
    editor = await launchEditor({ workspace, env: { OLLAMA_HOST: model.host, PATH } });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("optimizes a Python f-string from its name, against the project's own tests", async () => {
    await rightClick("support/reply.py", "build_prompt", "Optimize this prompt");
    await setUp("python3 -m unittest discover -s support");
    await editor.workbench.result(/\+40 points.*Yes, it is better on these inputs/, 90_000);
    await editor.workbench.codeLens("Last run: confirmed, +40 points").waitFor();
    assert.equal(tasks().build_prompt.target, "support/reply.py#build_prompt");
    assert.match(
      model.requests[0].messages[0].content,
      /<current>\nYou write replies[^]*placeholders exactly as they are: \{customer\} \{ticket\}/,
    );
    assert.equal(onDisk("support/reply.py"), readFileSync(join(ROOT, "examples/support/reply.py"), "utf8"));
    await editor.workbench.screenshot("target-lens");
  });

  it("shows why each hunk was proposed, and no count from the row that it was written from", async () => {
    const { workbench } = editor;
    await workbench.runCommand("View: Toggle Primary Side Bar Visibility");
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    await workbench.codeLens("Why: The tests ask for $ (bug) more.").first().click();
    await workbench
      .panel()
      .locator("dd", { hasText: "written from the rows that it was scored on" })
      .waitFor();
    await workbench.screenshot("evidence");
    await workbench.runCommand("View: Toggle Primary Side Bar Visibility");
  });

  it("accepts one hunk of two, scores that mix, and the program still runs", async () => {
    const { workbench, page } = editor;
    await workbench
      .codeLens(/Accept$/)
      .first()
      .click();
    await workbench.codeLens("Score this mix").waitFor();
    await workbench.codeLens(/Reject$/).click();
    await workbench.notificationButton("This mix of hunks has not been scored", "Score this mix").click();
    await workbench.notification("This mix scored 80%, and the seed 60%.").waitFor();
    await workbench.editor("support/reply.py").click();
    await page.keyboard.press("ControlOrMeta+s");
    await until(() => assert.match(onDisk("support/reply.py"), /as \{\{"reply": "…"\}\}\./));
    const { stdout } = await execa(python, ["support/reply.py"], {
      cwd: editor.workspace,
      env: { PYTHONUTF8: "1" },
    });
    assert.ok(
      stdout.includes(`${LIMIT}\nThe customer is Rider 4711.`) && stdout.includes("money back"),
      stdout,
    );
  });

  it("freezes lines before a first run, and adds a second file's string to that task", async () => {
    const { workbench } = editor;
    await workbench.openFile("agent/prompt.mjs");
    await workbench.select("agent/prompt.mjs", "You help");
    await workbench.runCommand("GEPA: Freeze these lines");
    await setUp("node agent/check.mjs");
    await workbench.codeLens("Frozen: unfreeze").waitFor();
    await workbench.screenshot("frozen");

    await rightClick("agent/tools.json", 'description": "Finds a station', "Add to task");
    await workbench.waitForQuickInput("to which task?");
    await workbench.pick("SYSTEM_PROMPT");
    await workbench.notification("now optimizes SYSTEM_PROMPT, description together").waitFor();
    assert.deepEqual(tasks().SYSTEM_PROMPT.targets, {
      SYSTEM_PROMPT: {
        file: "agent/prompt.mjs",
        name: "SYSTEM_PROMPT",
        frozen: ["You help riders of a city bike-share service."],
      },
      description: "agent/tools.json#find_station.description",
    });
  });

  it("runs both components from a lens, and one Accept All changes both files", async () => {
    const { workbench, page } = editor;
    await workbench.codeLens("Optimize").click();
    await workbench.dialogButton("Run").click();
    await workbench.result(/\+67 points.*Yes, it is better on these inputs/, 90_000);
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    await workbench.tab("tools.json (review").waitFor();
    // This tab opens last, and would close a palette as it takes the focus.
    await workbench.tab("prompt.mjs (review").waitFor();
    await workbench.diff().locator('.monaco-editor.focused[data-uri*="prompt.mjs"]').waitFor();
    await workbench.codeLens("Accept All").waitFor();
    await workbench.setTheme("Dark Modern");
    await page.setViewportSize({ width: 1100, height: 700 });
    await workbench.screenshot("two-files-dark-narrow");
    await page.setViewportSize({ width: 1440, height: 900 });
    await workbench.codeLens("Accept All").click();
    await workbench.tab("(review").first().waitFor({ state: "hidden" });
    await workbench.focusedEditor("agent/prompt.mjs").waitFor();
    await page.keyboard.press("ControlOrMeta+s");
    await until(() =>
      assert.match(
        onDisk("agent/tools.json") + onDisk("agent/prompt.mjs"),
        /\\"near\\" a place[^]*\\`find_station\\` for \\\$\{places\}/,
      ),
    );
    await execa(process.execPath, ["agent/check.mjs"], { cwd: editor.workspace });
  });

  it("asks before it goes on with tests that don't read the copy", async () => {
    const { workbench } = editor;
    const settings = JSON.parse(onDisk(".vscode/settings.json"));
    settings["gepa.evaluators"].SYSTEM_PROMPT.command = `node ${join(editor.workspace, "agent/check.mjs")}`;
    settings["gepa.tasks"].notes = { target: "AGENTS.md", evaluator: "SYSTEM_PROMPT" };
    await workbench.openFile("AGENTS.md");
    await workbench.codeLens("Optimize").waitFor();
    writeFileSync(join(editor.workspace, ".vscode/settings.json"), JSON.stringify(settings));
    await workbench.codeLens("Optimize").and(editor.page.locator('[title="Run the task notes"]')).click();
    await workbench.dialogButton("Run").click();
    await workbench.notificationButton("A deliberately ruined candidate", "Stop").click();
    await workbench.statusBarItem("GEPA: stopped").waitFor();
  });

  it("names a string that is built at run time, and offers the selection", async () => {
    await rightClick("built.py", "each parcel", "Optimize this prompt");
    await editor.workbench.notification("built at run time").waitFor();
    await editor.workbench.select("built.py", "each parcel");
    await editor.workbench.notificationButton("built at run time", "Use the Selection").click();
    await editor.workbench.waitForQuickInput("What should this text achieve?");
    await editor.workbench.cancelQuickInput();
  });

  it("asks where there is no string, and after a cancel takes a heredoc by its name", async () => {
    const { workbench, page } = editor;
    const before = tasks();
    await workbench.runCommand("View: Close All Editor Groups");
    await workbench.runCommand("Notifications: Clear All Notifications");
    await rightClick("reply.rb", "def reply", "Optimize this prompt");
    await workbench.waitForQuickInput("What should be optimized?");
    assert.deepEqual(await workbench.quickPickItems(), ["reply.prompt", "reply.fallback", "The whole file"]);
    await workbench.screenshot("which-string");
    await workbench.cancelQuickInput();
    assert.deepEqual([await workbench.messages(), tasks()], [[], before]);

    await rightClick("reply.rb", "prompt =", "Optimize this prompt");
    await setUp("node check.mjs");
    // The leader can be reviewed while the verdict still runs, and the next test starts a run of its own.
    await workbench.statusBarItem("GEPA: confirmed").waitFor({ timeout: 90_000 });
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    assert.equal(tasks().prompt.target, "reply.rb#reply.prompt");
    await workbench.codeLens(/Accept$/).waitFor();
    await workbench.screenshot("heredoc");
    await workbench.codeLens(/Accept$/).click();
    await workbench.tab("(review").waitFor({ state: "hidden" });
    await workbench.editor("reply.rb").click();
    await page.keyboard.press("ControlOrMeta+s");
    const written = RUBY.replace("brief.\n", 'brief.\n    Never say "\\#@depot".\n');
    await until(() => assert.equal(onDisk("reply.rb"), written));
    await workbench.tab("reply.rb").and(page.locator(".dirty")).waitFor({ state: "hidden" });
  });

  it("takes a whole source file only by choice, from the Explorer or for a task", async () => {
    const { workbench } = editor;
    await workbench.runCommand("View: Close All Editor Groups");
    await workbench.tab("reply.rb").waitFor({ state: "hidden" });
    await workbench.rightClickInExplorer("Reply.swift");
    await workbench.chooseMenuItem("Optimize this prompt");
    await workbench.waitForQuickInput("Strings can't be read in this kind of file");
    assert.deepEqual(await workbench.quickPickItems(), ["The whole file"]);
    await workbench.screenshot("whole-file");
    await workbench.cancelQuickInput();

    await rightClick("Reply.swift", "each rider", "Add to task");
    await workbench.choose("What should be optimized?", "The whole file");
    await workbench.choose("Add Reply.swift to which task?", /^prompt$/);
    await until(() => assert.equal(tasks().prompt.targets.Reply, "Reply.swift"));
  });

  it("doesn't run a whole file's task from a string's name", async () => {
    const { workbench } = editor;
    await rightClick("check.mjs", "import", "Add to task");
    await workbench.choose("What should be optimized?", "The whole file");
    await workbench.choose("Add check.mjs to which task?", /^prompt$/);
    await workbench.notification("Reply, check together").waitFor();
    await rightClick("check.mjs", "RULE =", "Optimize this prompt");
    await workbench.waitForQuickInput("What should be optimized?");
    assert.deepEqual(await workbench.quickPickItems(), ["RULE", "The whole file"]);
    await workbench.pick("RULE");
    await workbench.waitForQuickInput("What should this text achieve?");
    await workbench.cancelQuickInput();
  });
});
