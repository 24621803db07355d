import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { inputOf, parcelRows, proposing } from "../support/cli";
import { launchEditor, type Editor } from "../support/editor/launch";
import { answer, LEARNED_RULE, SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";

const CONFIG = "promptfooconfig.yaml";
const ROWS = parcelRows(60);
const QUESTION = "Run the code in this workspace's assertions?";
/** It leaves a mark as soon as it is loaded. */
const ASSERTION = `require("node:fs").writeFileSync("loaded.txt", "");
module.exports = (output, { vars }) => output === vars.expected;
`;

const configAt = (url: string) => `prompts:
  - "Guess: {{parcel}}"
  - file://desk.json
providers:
  - id: openai:chat:task
    config: { apiBaseUrl: "${url}", top_p: 0.5 }
defaultTest:
  assert: [{ type: javascript, value: "file://right.cjs" }]
tests: file://tests.csv
`;

describe("a promptfoo project", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const inWorkspace = (file: string) => join(editor.workspace, file);
  const optimize = async () => {
    const { workbench } = editor;
    await workbench.rightClickInExplorer(CONFIG);
    await workbench.chooseMenuItem("Optimize this prompt");
    await workbench.choose("Which prompt?", "desk.json");
    await workbench.choose("How much may one run use?", "Light");
    await workbench.dialog(QUESTION).getByText("javascript: right.cjs").waitFor();
  };

  before(async () => {
    const reflect = proposing((parent) => parent.replace("six.", `six. ${LEARNED_RULE}`))!;
    model = await startScriptedModel({
      reply: (request) => reflect(request) ?? answer(request.messages[0].content, inputOf(request)),
    });
    editor = await launchEditor({
      workspace: {
        [CONFIG]: configAt(model.url),
        "desk.json": [
          { role: "system", content: SEED },
          { role: "user", content: "Parcel: {{parcel}}" },
        ],
        "right.cjs": ASSERTION,
        "tests.csv": `parcel,expected\n${ROWS.map(({ input, expected }) => `${input},${expected}\n`).join("")}`,
        ".vscode/settings.json": {
          "gepa.taskModel": "ollama/not-the-projects",
          "gepa.reflectionModel": "ollama/reflect",
        },
      },
      env: { OLLAMA_HOST: model.host },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("runs and sends nothing while its assertion's code is refused", async () => {
    const { workbench } = editor;
    await optimize();
    await workbench.screenshot("promptfoo-approval");
    await workbench.dialogButton("Cancel").click();
    await workbench.dialog().waitFor({ state: "hidden" });
    assert.deepEqual([model.requests.length, existsSync(inWorkspace("loaded.txt"))], [0, false]);
  });

  it("goes from a right-click to a verdict once it is approved, with promptfoo's own requests", async () => {
    const { workbench } = editor;
    await optimize();
    await workbench.dialogButton("Run").click();
    await workbench.tab("GEPA: desk").waitFor();
    await workbench.result(/\+50 points.*Yes, it is better/);

    const scored = model.requests.filter(
      (request) => request.model === "task" && request.max_tokens === 1024,
    );
    const inputs = ROWS.map(({ input }) => `Parcel: ${input}`);
    assert.equal(scored[0].messages[0].content, SEED);
    for (const request of scored) {
      const { messages, temperature, top_p } = request;
      assert.deepEqual([messages.map(({ role }) => role), temperature, top_p], [["system", "user"], 0, 0.5]);
      assert.ok(inputs.includes(inputOf(request)));
    }
    assert.equal(readFileSync(inWorkspace(CONFIG), "utf8"), configAt(model.url));
    const { target, promptfoo } = JSON.parse(readFileSync(inWorkspace(".vscode/settings.json"), "utf8"))[
      "gepa.tasks"
    ].desk;
    assert.deepEqual([target, promptfoo], ["desk.json#0.content", { config: CONFIG, prompt: "desk.json" }]);
  });

  it("has its task and its approval for a dry run", async () => {
    const { workbench } = editor;
    await workbench.openFile(CONFIG);
    await workbench.runCommand("GEPA: Dry Run");
    await workbench.choose("Which prompt?", "desk.json");
    await workbench.report(/To.the.task.model/).waitFor();
  });
});
