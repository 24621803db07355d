import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { after, before, describe, it } from "mocha";
import { launchEditor, type Editor } from "../support/editor/launch";
import { notebookOf } from "../support/notebook";
import { findProgram } from "../support/programs";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";

const AGENT = `from kit import Agent, log


def weigh(parcel):
    """Weighs a parcel."""
    log("The agent has asked for a weight")
    return f"{parcel} weighs two kilos."


agent = Agent(
    instructions="""
    You route parcels for {depot}.

    The depot opens at six.

    Be brief.
    """.format(depot="Quay"),
    tools=[weigh],
)
`;
const KIT = `import inspect, json
log = print
class Agent:
    def __init__(self, instructions, tools):
        self.sent = json.dumps([instructions, *map(inspect.getdoc, tools)])
`;
const CHECK = `from agent import agent
from kit import json
sent = " ".join(json.loads(agent.sent))
print(sum(words in sent for words in ["depot opens", '{"van"', "Never guess", "in grams"]) / 4)
`;
const SHAPE = 'Reply as {"van": {"number": 1}}.';
const GRAMS = 'Gives "2000" for two kilos, in grams.\n\nArgs:\n    parcel: A code such as A\\7.';
const EDITS = [
  ["{depot}.\n\n", `{depot}.\n${SHAPE}\n\n`],
  ["Be brief.", "Never guess a weight."],
  [/^Weighs a parcel\.$/, `Weighs a parcel.\n${GRAMS}`],
  [/^Sort each parcel\.$/, 'Sort each parcel.\nSay "air" or "road".'],
] as const;
const CELLS = ["# Trials", "%pip install kit", 'PROMPT = """Sort each parcel."""'];

describe("the prompts of a small agent project:", () => {
  let model: ScriptedModel;
  let editor: Editor;
  let python: string;
  const onDisk = (file: string) => readFileSync(join(editor.workspace, file), "utf8");
  const tasks = () => JSON.parse(onDisk(".vscode/settings.json"))["gepa.tasks"];
  const setUp = async (command: string) => {
    const { workbench } = editor;
    await workbench.reply("What should this text achieve?", "Route parcels well");
    await workbench.choose("Which examples", "No examples");
    await workbench.choose("How is a result scored?", "own program prints a score");
    await workbench.reply("The command that runs the program", command);
    await workbench.choose("How much may one run use?", "The standard budget");
  };

  before(async () => {
    python = await findProgram("python3");
    model = await startScriptedModel({
      reply: ({ messages }) => {
        const parent = /<current>\n([^]*?)\n<\/current>/.exec(messages[0].content)![1];
        const text = EDITS.reduce((text, [old, next]) => text.replace(old, () => next), parent);
        return `<diagnosis>It says too little.</diagnosis>\n<proposal>\n${text}\n</proposal>`;
      },
    });
    editor = await launchEditor({
      workspace: {
        ".vscode/settings.json": { "gepa.reflectionModel": "ollama/reflect" },
        ".gitignore": "old/\n__pycache__/\n",
        "old/agent.py": AGENT,
        "agent.py": AGENT,
        "kit.py": KIT,
        "check.py": CHECK,
        "trial.ipynb": notebookOf(CELLS),
        "check_trial.py": 'print(sum(word in open("trial.ipynb").read() for word in ["Sort", "road"]))\n',
        "Reply.swift": 'let prompt = "Answer each rider in one line."\n',
      },
      env: { OLLAMA_HOST: model.host, PATH: [dirname(python), process.env.PATH].join(delimiter) },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("are listed once the view is opened, and a click shows one", async () => {
    const { workbench, page } = editor;
    await page.getByRole("button", { name: "GEPA Prompts Section" }).click();
    await workbench.prompt("PROMPT").waitFor();
    assert.deepEqual(await workbench.prompt("").locator(".label-name").allInnerTexts(), [
      "agent.py",
      "weigh",
      "agent.instructions",
      "trial.ipynb",
      "PROMPT",
    ]);
    await workbench.prompt("agent.instructions").click();
    await workbench.statusBarItem("Ln 11, Col 18").waitFor();
  });

  it("one run improves the instruction and the tool's docstring together", async () => {
    const { workbench } = editor;
    await workbench.prompt("Weighs a parcel").click({ modifiers: ["ControlOrMeta"] });
    await workbench.screenshot("prompts-view");
    await workbench.prompt("Weighs a parcel").getByRole("button", { name: "Optimize this prompt" }).click();
    await setUp("python3 check.py");
    await workbench.statusBarItem("GEPA: confirmed").waitFor({ timeout: 120_000 });
    assert.deepEqual(
      Object.values(tasks()).map(({ targets }) => targets),
      [{ weigh: "agent.py#weigh", instructions: "agent.py#agent.instructions" }],
    );
    await workbench.prompt(/^weigh.*confirmed/).waitFor();
    assert.equal(onDisk("agent.py"), AGENT);
  });

  it("hunks are accepted while the user types, and the program runs with exactly the text shown", async () => {
    const { workbench, page } = editor;
    const accept = workbench.codeLens(/Accept$/);
    const typeAfter = async (words: string, typed: string) => {
      await workbench.openFile("agent.py");
      await workbench.select("agent.py", words);
      await page.keyboard.press("ArrowRight");
      await page.keyboard.insertText(typed);
      await workbench.tab("agent.py (review").click();
      await until(async () =>
        assert.ok((await workbench.diffText()).includes(words + typed), "It is not shown."),
      );
    };
    await workbench.panel().getByRole("button", { name: "Review changes" }).click();
    await until(async () => assert.equal(await accept.count(), 3));
    await workbench.screenshot("prompts-review");
    await accept.first().click();
    await until(async () => assert.equal(await accept.count(), 2));
    await typeAfter("opens at six", " sharp");
    await workbench
      .codeLens(/Reject$/)
      .last()
      .click();
    await until(async () => assert.equal(await accept.count(), 1));
    await typeAfter("import Agent, log", "  # ours");
    const shown = await workbench.diffText();
    await accept.click();
    await workbench.tab("(review").waitFor({ state: "hidden" });
    await workbench.runCommand("File: Save All Files");
    await until(() => assert.equal(onDisk("agent.py"), shown));

    const { stdout } = await execa(python, ["-c", "import agent; print(agent.agent.sent)"], {
      cwd: editor.workspace,
    });
    assert.deepEqual(JSON.parse(stdout), [
      `\n    You route parcels for Quay.\n    ${SHAPE}\n\n    The depot opens at six sharp.\n\n    Be brief.\n    `,
      `Weighs a parcel.\n${GRAMS}`,
    ]);
  });

  it("a selection in a language that can't be written is refused with the reason", async () => {
    const { workbench } = editor;
    await workbench.openFile("Reply.swift");
    await workbench.select("Reply.swift", "Answer each rider");
    await workbench.runCommand("GEPA: Optimize this prompt");
    await workbench.notification("the selection may be inside a string").waitFor();
    await workbench.runCommand("Notifications: Clear All Notifications");
  });

  it("a cell of a notebook is optimized from the notebook editor, unsaved edits included", async () => {
    const { workbench, page } = editor;
    await workbench.runCommand("View: Close All Editor Groups");
    await workbench.prompt(/^PROMPT/).click();
    const line = page.locator(".notebookOverlay .view-line", { hasText: "PROMPT" });
    await line.click({ position: { x: 4, y: 8 } });
    await page.keyboard.press("Home");
    await page.keyboard.insertText("MY_");
    await line.click({ button: "right", position: { x: 4, y: 8 } });
    await workbench.chooseMenuItem("Optimize this prompt");
    await workbench.dialogButton("Save").click();
    await setUp("python3 check_trial.py");
    await workbench.prompt(/^MY_PROMPT.*confirmed/).waitFor({ timeout: 120_000 });
    assert.equal(tasks().MY_PROMPT.target, "trial.ipynb#MY_PROMPT");
    // A notebook has a webview of its own.
    await until(async () => {
      const buttons = page.frames().map((frame) => frame.getByRole("button", { name: "Review changes" }));
      const counts = await Promise.all(buttons.map((button) => button.count()));
      await buttons[counts.indexOf(1)].click();
    });
    await workbench.codeLens(/Accept$/).waitFor();
    await workbench.screenshot("notebook-review");
    await workbench.codeLens(/Accept$/).click();
    await workbench.tab("(review").waitFor({ state: "hidden" });
    await workbench.runCommand("File: Save All Files");
    await until(() =>
      assert.deepEqual(JSON.parse(onDisk("trial.ipynb")).cells[2].source, [
        'MY_PROMPT = """Sort each parcel.\n',
        'Say "air" or "road"."""',
      ]),
    );
    await workbench.prompt(/^MY_PROMPT/).click();
    await page.locator(".notebookOverlay .view-line", { hasText: "road" }).waitFor();
    await workbench.screenshot("notebook-accepted");
  });

  it("a right-click in the Explorer means the file, wherever its cursor is", async () => {
    const { workbench } = editor;
    await workbench.runCommand("View: Close All Editor Groups");
    writeFileSync(
      join(editor.workspace, "a.py"),
      'A_PROMPT = "Sort it by town."\nB_PROMPT = "Sort it by size."\n',
    );
    await workbench.runCommand("GEPA: Look for Prompts Again");
    await workbench.prompt("B_PROMPT").click();
    await workbench.statusBarItem("Ln 2, Col 12").waitFor();
    await workbench.rightClickInExplorer("a.py");
    await workbench.chooseMenuItem("Optimize this prompt");
    await workbench.waitForQuickInput("What should be optimized?");
    assert.deepEqual(await workbench.quickPickItems(), ["A_PROMPT", "B_PROMPT", "The whole file"]);
    await workbench.cancelQuickInput();
  });
});
