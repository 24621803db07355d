import assert from "node:assert/strict";
import { after, before, describe, it } from "mocha";
import { inputOf, parcelRows, proposing } from "../support/cli";
import { launchEditor, type Editor } from "../support/editor/launch";
import { answer, LEARNED_RULE, SEED } from "../support/parcels";
import { startScriptedModel, type ChatRequest, type ScriptedModel } from "../support/scriptedModel";

const PROMPTY = `---\nmodel:\n  parameters:\n    top_p: 0.5\n---\nsystem:\n${SEED}{% for note in notes %}\n- {{note}}\n{% endfor %}\nuser:\n{{parcel.name}}\n`;
const CALL = { id: "a1", type: "function", function: { name: "look_up", arguments: "{}" } };
const TOOLS = [
  { type: "function", function: { name: "look_up", parameters: { type: "object" }, strict: true } },
];
const STREAMED = { model: "task", stream: true, stream_options: { include_usage: true } };
const ROWS = parcelRows(60);

const logged = ({ input, expected }) => ({
  messages: [
    { role: "system", content: "The old prompt." },
    { role: "user", content: "Send my parcel." },
    { role: "assistant", content: null, tool_calls: [CALL] },
    { role: "tool", tool_call_id: "a1", content: input },
    { role: "assistant", content: expected },
  ],
  tools: TOOLS,
  parallel_tool_calls: false,
});

/** A request's whole body, and the row that it is for. */
function sentIn(request: ChatRequest) {
  const row = ROWS.find(({ input }) => input === inputOf(request))!;
  return { row, body: Object.fromEntries(Object.entries(request).filter(([name]) => name !== "headers")) };
}

describe("a project's own request,", () => {
  let model: ScriptedModel;
  let editor: Editor;
  const optimize = async (file: string) => {
    await editor.workbench.runCommand("Notifications: Clear All Notifications");
    await editor.workbench.rightClickInExplorer(file);
    await editor.workbench.chooseMenuItem("Optimize this prompt");
  };
  const setUp = async (file: string, rows: string) => {
    await optimize(file);
    await editor.workbench.reply("What should this text achieve?", "Send each parcel the right way");
    await editor.workbench.choose("Which examples", rows);
    await editor.workbench.choose("How is a result scored?", "equals the right answer");
    await editor.workbench.choose("How much may one run use?", "Light");
  };
  const isConfirmed = async (task: string) => {
    await editor.workbench.tab(`GEPA: ${task}`).waitFor();
    await editor.workbench
      .panel()
      .getByText(new RegExp(`^${task}\\.`))
      .first()
      .waitFor();
    await editor.workbench.result(/\+50 points.*Yes, it is better/);
  };

  before(async () => {
    const reflect = proposing((parent) => parent.replace("six.", `six. ${LEARNED_RULE}`))!;
    model = await startScriptedModel({
      reply: (request) =>
        reflect(request) ?? answer(request.messages[0].content, request.messages.at(-1)!.content),
    });
    editor = await launchEditor({
      workspace: {
        "desk.prompty": PROMPTY,
        "desk.json": ROWS.map(({ input, expected }) => ({
          parcel: { name: input },
          notes: ["Be quick."],
          expected,
        })),
        "calls.json": ROWS,
        "agent.md": SEED,
        "log.jsonl": ROWS.map((row) => JSON.stringify(logged(row))).join("\n"),
        "tools.json":
          '[\n{ "name": "air",\n"description": "Sends a parcel by some means." },\n{ "name": "road" }]',
        "clerk.md": SEED,
        "open.j2": `${SEED}{% if true %}Now.`,
        ".vscode/settings.json": {
          "gepa.taskModel": "ollama/task",
          "gepa.reflectionModel": "ollama/reflect",
        },
      },
      env: { OLLAMA_HOST: model.host },
    });
  });
  after(() => Promise.all([editor.close(), model.close()]));

  it("as a Prompty file with a loop, goes from a right-click to a verdict", async () => {
    await setUp("desk.prompty", "desk.json");
    await isConfirmed("desk");
    await editor.workbench.codeLens("Last run: confirmed").waitFor();
    const { row, body } = sentIn(model.requests[0]);
    const messages = [
      { role: "system", content: `${SEED}\n- Be quick.` },
      { role: "user", content: row.input },
    ];
    assert.deepEqual(body, { ...STREAMED, top_p: 0.5, messages });
  });

  it("as an agent's logged conversations, goes from a right-click to a verdict", async () => {
    const { length } = model.requests;
    await setUp("agent.md", "log.jsonl");
    await isConfirmed("agent");
    const { row, body } = sentIn(model.requests[length]);
    const messages = [{ role: "system", content: SEED }, ...logged(row).messages.slice(1, -1)];
    assert.deepEqual(body, { ...STREAMED, ...logged(row), messages });
    await editor.workbench.panel().locator(".heatmap .cell").first().click();
    await editor.workbench.screenshot("conversation");
  });

  it("as a tool's description, is sent in its list of tools, with a system message", async () => {
    const { workbench } = editor;
    const { length } = model.requests;
    await workbench.openFile("tools.json");
    await workbench.putCursorAt("tools.json", "some means");
    await workbench.runCommand("GEPA: Optimize this prompt");
    await workbench.reply("What should this text achieve?", "Send each parcel the right way");
    await workbench.choose("Which examples", "calls.json");
    await workbench.choose("How is a result scored?", "Another check");
    await workbench.choose("Which check?", "It calls the right tool");
    await workbench.reply("What system message goes with these tools?", "You send parcels.");
    await workbench.choose("How much may one run use?", "Light");
    await workbench.statusBarItem("GEPA: no change").waitFor();
    const { messages, tools } = sentIn(model.requests[length]).body as Pick<ChatRequest, "messages"> & {
      tools: { function: { description?: string } }[];
    };
    assert.deepEqual(
      [messages[0].content, tools[0].function.description],
      ["You send parcels.", "Sends a parcel by some means."],
    );
  });

  it("as an agent's prompt, asks for the file of its tools, and again if there is no such file", async () => {
    const { workbench } = editor;
    const { length } = model.requests;
    await optimize("clerk.md");
    await workbench.reply("What should this text achieve?", "Send each parcel the right way");
    await workbench.choose("Which examples", "calls.json");
    await workbench.choose("How is a result scored?", "Another check");
    await workbench.choose("Which check?", "It calls the right tool");
    await workbench.reply("Which JSON file lists the tools?", "tolos.json");
    await workbench.choose("How much may one run use?", "Light");
    await workbench.notificationButton("tolos.json", "Change an Answer").click();
    await workbench.choose("Which answer do you want to change?", "Which JSON file lists the tools?");
    await workbench.reply("Which JSON file lists the tools?", "tools.json");
    await workbench.tab("GEPA: clerk").waitFor();
    await workbench
      .panel()
      .getByText(/^clerk\./)
      .first()
      .waitFor();
    await workbench.result("There is no change to test.");
    const { tools } = sentIn(model.requests[length]).body as { tools: { function: { name: string } }[] };
    assert.deepEqual(
      tools.map((tool) => tool.function.name),
      ["air", "road"],
    );
  });

  it("as a broken template, is refused before any call, and runs once it is mended", async () => {
    const { workbench, page } = editor;
    const { length } = model.requests;
    await setUp("open.j2", "log.jsonl");
    await workbench.notification("can't be read as a jinja template").waitFor();
    assert.equal(model.requests.length, length);
    await workbench.openFile("open.j2");
    await workbench.editor("open.j2").click();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.insertText("{% endif %}");
    await workbench.notificationButton("can't be read as a jinja template", "Try Again").click();
    await isConfirmed("open");
  });
});
