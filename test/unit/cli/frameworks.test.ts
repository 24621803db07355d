import assert from "node:assert/strict";
import { useProjects } from "../../support/cli";
import { useServers } from "../../support/server";

const PROMPTY = `---
model:
  id: m
  apiType: chat
  options: { maxOutputTokens: 128, seed: 3, allowMultipleToolCalls: false, stopSequences: [] }
inputs:
  - { name: history, kind: thread }
  - { name: photo, kind: image }
outputs:
  - { name: answer, kind: string, required: true }
  - { name: mood, kind: string, enumValues: [calm] }
tools:
  - { name: docs, kind: mcp, connection: { kind: key, apiKey: "\${env:A_KEY}" } }
  - name: refund
    description: \${file:refund.md}
    kind: function
    bindings: { user: { input: question } }
    parameters:
      - { name: user, kind: string }
      - { name: tags, kind: array, items: { kind: string } }
      - { name: sum, kind: float, required: true }
---
system:
{% for order in orders %}- {{order}}{% endfor %}

{{history}}

Be brief.

user:
{{question}}
{{photo}}
`;
const HISTORY = [
  { role: "user", content: "Hi" },
  { role: "assistant", content: "Yes?" },
];
const ROW = { orders: ["Tent"], history: HISTORY, question: "A\r\nB ", photo: "data:,", expected: "ok" };
const REFUND = {
  name: "refund",
  description: "Use: seldom",
  parameters: {
    type: "object",
    properties: { tags: { type: "array", items: { type: "string" } }, sum: { type: "number" } },
    required: ["sum"],
  },
};
const FORMAT = {
  name: "structured_output",
  strict: true,
  schema: {
    type: "object",
    properties: { answer: { type: "string" }, mood: { type: ["string", "null"], enum: ["calm", null] } },
    required: ["answer", "mood"],
    additionalProperties: false,
  },
};
const CALL = { name: "find", arguments: "{}" };
const FIND = { name: "find", parameters: { type: "object" }, strict: true };
const ITEMS = [
  HISTORY[0],
  { type: "function_call", call_id: "c1", ...CALL },
  { type: "function_call_output", call_id: "c1", output: "In Leeds" },
];
const TURNS = [
  HISTORY[0],
  { role: "assistant", content: null, tool_calls: [{ id: "c1", type: "function", function: CALL }] },
  { role: "tool", tool_call_id: "c1", content: "In Leeds" },
];
const CHAT = { model: "m", stream: true, stream_options: { include_usage: true } };
const RESPONSES = { model: "m", stream: true, store: false };

describe("the whole request is the one that a framework sends:", () => {
  const [project, serve] = [useProjects(), useServers()];
  const sentFor = async (file: string, text: string, row: object, lacking = "") => {
    const { url, received } = await serve(({ url }) =>
      url === lacking ? [404, {}] : [200, { choices: [{ message: { content: "ok" } }], output: [] }],
    );
    const { jsonOf } = await project({ [file]: text, "refund.md": "Use: seldom", "rows.json": [row] });
    const flags = ["--seed", file, "--dataset", "rows.json", "--scorer", "equals"];
    const { exitCode, stderr } = await jsonOf(["evaluate", ...flags, "--base-url", url, "--task-model", "m"]);
    assert.equal(exitCode, 0, stderr);
    return received.at(-1)!.body;
  };

  it("Prompty's, with a thread, an image, tools and outputs", async () => {
    const parts = [
      { type: "text", text: "A\nB" },
      { type: "image_url", image_url: { url: "data:," } },
    ];
    assert.deepEqual(await sentFor("a.prompty", PROMPTY, ROW), {
      ...CHAT,
      messages: [
        { role: "system", content: "- Tent" },
        ...HISTORY,
        { role: "system", content: "Be brief." },
        { role: "user", content: parts },
      ],
      max_completion_tokens: 128,
      seed: 3,
      parallel_tool_calls: false,
      tools: [{ type: "function", function: REFUND }],
      response_format: { type: "json_schema", json_schema: FORMAT },
    });
  });

  it("Prompty's, to the Responses API", async () => {
    const file = PROMPTY.replace("apiType: chat", "apiType: responses").replace("{{photo}}\n", "");
    assert.deepEqual(await sentFor("a.prompty", file, ROW), {
      ...RESPONSES,
      instructions: "- Tent\n\nBe brief.",
      input: [...HISTORY, { role: "user", content: "A\nB " }],
      max_output_tokens: 128,
      tools: [{ type: "function", ...REFUND }],
      text: { format: { type: "json_schema", ...FORMAT } },
    });
  });

  it("an agent's that logs its requests to chat completions", async () => {
    const rest = { tools: [{ type: "function", function: FIND }], tool_choice: "auto", temperature: 0.3 };
    const messages = [{ role: "system", content: "Old." }, ...TURNS, HISTORY[1]];
    assert.deepEqual(await sentFor("p.md", "New.", { messages, ...rest }), {
      ...CHAT,
      ...rest,
      messages: [{ role: "system", content: "New." }, ...TURNS],
    });
  });

  const logged = { input: [...ITEMS, HISTORY[1]], tools: [{ type: "function", ...FIND }] };

  it("an agent's that logs the items of the Responses API", async () => {
    const sent = await sentFor("p.md", "New.", logged);
    assert.deepEqual(sent, { ...RESPONSES, instructions: "New.", input: ITEMS, tools: logged.tools });
  });

  it("the same as a chat, where the endpoint lacks that API", async () => {
    const { messages } = await sentFor("p.md", "New.", logged, "/responses");
    assert.deepEqual(messages, [{ role: "system", content: "New." }, ...TURNS]);
  });
});
