import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { launchEditor, type Editor } from "../support/editor/launch";
import { isOldestEditor } from "../support/editor/versions";
import { IMPROVED, ROWS, SEED } from "../support/parcels";
import { startScriptedModel, type ChatRequest, type ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";
import { workbookOf } from "../support/workbook";

/** An extension that gives the editor one model, which always proposes the improved prompt. */
const MODEL_PROVIDER = {
  "package.json": {
    name: "other",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.110.0" },
    main: "main.js",
    activationEvents: ["onStartupFinished"],
    contributes: { languageModelChatProviders: [{ vendor: "lab", displayName: "Lab" }] },
  },
  "main.js": `const vscode = require("vscode");
    const model = { id: "one", name: "One", family: "one", version: "1", maxInputTokens: 9000, maxOutputTokens: 900, capabilities: {} };
    exports.activate = () => vscode.lm.registerLanguageModelChatProvider("lab", {
      provideLanguageModelChatInformation: () => [model],
      provideTokenCount: async () => 1,
      provideLanguageModelChatResponse: async (_model, _messages, _options, progress) =>
        progress.report(new vscode.LanguageModelTextPart(${JSON.stringify(`<proposal>${IMPROVED}</proposal>`)})),
    });`,
};

let drafted = 0;
/** Its first rubric lets every output pass, and the mended one only "air". */
function script({ messages: [{ content }] }: ChatRequest) {
  if (content.startsWith("Judge an output"))
    return JSON.stringify({
      feedback: "As the rubric says.",
      score: Number(/is polite|<output>\nair/.test(content)),
    });
  if (content.includes("echo done")) return "<proposal>\necho done\n</proposal>";
  if (content.includes('"criteria"'))
    return JSON.stringify({
      criteria: [content.includes("<bad>") ? "The output says air." : "The output is polite."],
    });
  const cases = () => Array.from({ length: 6 }, () => ({ input: `An urgent crate ${++drafted}` }));
  return content.includes('"cases"') ? JSON.stringify({ cases: cases() }) : undefined;
}

describe("from no evaluator to a finished run,", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const onDisk = (file: string) => readFileSync(join(editor.workspace, file), "utf8");
  const settings = () => JSON.parse(onDisk(".vscode/settings.json"));
  const begin = async (file: string, rows: string) => {
    const { workbench } = editor;
    await workbench.runCommand("View: Close All Editors");
    await workbench.openFile(file);
    await workbench.runCommand("GEPA: Optimize this prompt");
    if (file.endsWith(".sh")) await workbench.choose("What should be optimized?", "The whole file");
    await workbench.reply("What should this text achieve?", "Send each parcel the right way");
    await workbench.choose("Which examples", rows);
  };
  const ending = (sentence: RegExp) => editor.workbench.result(sentence, 90_000);

  before(async () => {
    model = await startScriptedModel({ reply: script });
    const tests = ROWS.map(
      ({ input, expected }) =>
        `  - vars: { parcel: "${input}" }\n    assert: [{ type: equals, value: ${expected} }]\n`,
    );
    editor = await launchEditor({
      workspace: {
        "bare.md": SEED,
        "sheet.md": SEED,
        "foo.txt": `${SEED}Parcel: {{parcel}}\n`,
        "slow.sh": "sleep 0.3\necho done\n",
        "log.txt": "Seen: An urgent piano\n",
        "promptfooconfig.yaml": `prompts: [file://foo.txt]\ndefaultTest:\n  assert: [{ type: latency }]\ntests:\n${tests.join("")}`,
      },
      env: { OLLAMA_HOST: model.host },
      extension: MODEL_PROVIDER,
    });
    const table = [
      ["id", "Question", "expected_output"],
      ...ROWS.map(({ input, expected }, at) => [at, input, expected]),
    ];
    writeFileSync(join(editor.workspace, "export.xlsx"), workbookOf({ Rows: table }));
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("a prompt with no examples gets drafted ones, and a rubric that the user's ratings mend", async () => {
    const { workbench } = editor;
    await begin("bare.md", "Draft some for me");
    await workbench.choose("Which model runs the prompt?", "ollama/task");
    await workbench.choose("Which model reflects", "ollama/reflect");
    await workbench.choose("How much may one run use?", "Light");
    await workbench.report(/An.urgent.crate.*road/).waitFor();
    for (let count = 1; count <= 5; count++) await workbench.choose(`good? (${count} of 5)`, "Bad");
    await workbench.waitForQuickInput("The critic agrees with you on 0 of 5, and scored them all alike");
    await workbench.screenshot("critic-check");
    await workbench.pick("Have the model mend");
    await workbench.choose("The critic agrees with you on 5 of 5", "Start the run");
    await ending(/\+100 points.*Yes, it is better.*A model wrote these examples/);
    await (
      await workbench.panelTab("Progress")
    )
      .getByText(/^The critic model: \d+ calls, [\d,]+ tokens in/)
      .waitFor();
    assert.match(onDisk("bare.rubric.md"), /^<!-- Model-written.*\n\n- The output says air\.\n$/);
  });

  it("a selection becomes an example", async () => {
    const { workbench } = editor;
    await workbench.openFile("log.txt");
    await workbench.select("log.txt", "An urgent piano");
    await workbench.runCommand("GEPA: Add as example");
    await workbench.notification("Added to bare.rows.jsonl, as row 41").waitFor();
    assert.ok(onDisk("bare.rows.jsonl").endsWith('model-written"}\n{"input":"An urgent piano"}\n'));
  });

  it("a slow script is timed, with no evaluator to write", async () => {
    const { workbench } = editor;
    await begin("slow.sh", "No examples");
    await workbench.choose("How is a result scored?", "It runs faster");
    await workbench.reply("The command that runs the program", "sh slow.sh");
    await workbench.choose("How much may one run use?", "The standard budget");
    await ending(/[\d.]+× the speed.*Yes, it is better on these inputs/);
    await workbench.screenshot("speed");
    assert.deepEqual(settings()["gepa.evaluators"].slow, { type: "speed", command: "sh slow.sh" });
  });

  it("a spreadsheet has its likely columns offered first", async () => {
    const { workbench } = editor;
    await begin("sheet.md", "export.xlsx");
    await workbench.choose("How is a result scored?", "equals the right answer");
    for (const [question, column] of [
      ["is the input", "Question"],
      ["is the right answer", "expected_output"],
    ]) {
      await workbench.waitForQuickInput(question);
      assert.equal((await workbench.quickPickItems())[0], column);
      await workbench.pick(column);
    }
    await workbench.choose("How much may one run use?", "Light");
    await ending(/\+50 points on the examples/);
  });

  it("Evaluate and Dry Run show their reports", async () => {
    const { workbench } = editor;
    await workbench.openFile("sheet.md");
    await workbench.runCommand("GEPA: Evaluate");
    await workbench.choose("How often", "3 times");
    await workbench.report(/It.scores.50%.on.8.rows/).waitFor();
    await workbench.runCommand("GEPA: Dry Run");
    await workbench.report(/To.the.task.model/).waitFor();
    await workbench.notificationButton("Likely: $0.00", "Start the Run").waitFor();
    await workbench.screenshot("dry-run");
  });

  it("Configure Task sets anything, and refuses what is wrong", async () => {
    const { workbench } = editor;
    await workbench.runCommand("Notifications: Clear All Notifications");
    await workbench.runCommand("GEPA: Configure Task");
    await workbench.choose("Which setting of sheet?", "Add an evaluator");
    await workbench.choose("How is a result scored?", "Another check");
    await workbench.choose("Which check?", "short enough");
    await workbench.reply("The most words", "3");
    await workbench.reply("The weight of length", "0.5");
    await workbench.reply("Which setting of sheet?", "objectives");
    await workbench.reply("GEPA: objectives", '["size"]');
    await workbench.waitForQuickInput("expected one of");
    await workbench.answer('["length"]');
    await workbench.waitForQuickInput("Which setting of sheet?");
    await workbench.screenshot("configure");
    await workbench.pick("Done");
    await until(() => assert.deepEqual(settings()["gepa.tasks"].sheet.objectives, ["length"]));
    assert.deepEqual(settings()["gepa.tasks"].sheet.evaluator, { equals: 1, length: 0.5 });
  });

  if (isOldestEditor())
    it("the oldest editor has no model of its own to offer, and says so", async () => {
      const { workbench } = editor;
      await workbench.runCommand("GEPA: Choose Models");
      await workbench.waitForQuickInput("Which model runs the prompt?");
      await workbench.filterAndPick("vscode…");
      await workbench.notification("No extension in this editor provides a model.").waitFor();
      await workbench.runCommand("Notifications: Clear All Notifications");
    });
  else
    it("one of the editor's own models can reflect", async () => {
      const { workbench } = editor;
      await workbench.runCommand("GEPA: Choose Models");
      await workbench.choose("Which model runs the prompt?", "ollama/task");
      await workbench.waitForQuickInput("Which model reflects");
      await workbench.filterAndPick("vscode…");
      await workbench.choose("Models of vscode", "lab/one");
      await workbench.choose("Which model is the critic?", "ollama/reflect");
      await until(() => assert.equal(settings()["gepa.reflectionModel"], "vscode/lab/one"));
      await workbench.runCommand("GEPA: Optimize this prompt");
      await (
        await workbench.panelTab("Progress")
      )
        .getByText(/^The reflection model: .* tokens unknown, cost unknown/)
        .waitFor();
      await ending(/\+33 points on the examples/);
    });

  it("a promptfoo project is scored by its own assertions, and the unsupported one is named", async () => {
    const { workbench } = editor;
    model.options.reply = ({ messages: [{ content }] }) => (content.includes("urgent") ? "air" : "sea");
    await begin("foo.txt", "promptfooconfig.yaml");
    await workbench.quickInput.getByText("not supported: latency").waitFor();
    await workbench.screenshot("assertions");
    await workbench.pick("own assertions");
    await workbench.choose("How much may one run use?", "Light");
    await ending(/50% your prompt.*No version beat your prompt/);
    assert.deepEqual(settings()["gepa.evaluators"].assertions, {
      type: "checks",
      withoutAssertions: ["latency"],
    });
  });

  it("the Testing view has a test for each search row", async () => {
    const { workbench } = editor;
    await workbench.runCommand("Testing: Focus on Test Explorer View");
    await workbench.test(/^foo/).hover();
    await workbench
      .test(/^foo/)
      .getByRole("button", { name: /^Run Test/ })
      .first()
      .click();
    await workbench.test(/^foo.*Failed/).waitFor();
    await workbench.test(/^foo/).click();
    await workbench.test(/^A lamp, no hurry.*Failed/).waitFor();
    await workbench.test(/^An urgent lamp.*Passed/).waitFor();
    await workbench.screenshot("testing");
  });
});
