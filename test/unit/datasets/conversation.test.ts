import assert from "node:assert/strict";
import { cellOf, DEFAULT_COLUMNS, readableFieldsOf } from "../../../src/datasets/columns";
import { conversationIn } from "../../../src/datasets/conversation";
import { hashOf } from "../../../src/hash";
import { format1KeysOf } from "../../../src/runs/formats";

const ASKED = { role: "user", content: "Weigh it." };
const TURNS = [
  ASKED,
  { role: "assistant", content: "", toolCalls: [{ id: "a1", name: "weigh", arguments: '{"id":7}' }] },
  { role: "tool", content: "2 kg", toolCallId: "a1" },
];
const CALL = { id: "a1", type: "function", function: { name: "weigh", arguments: '{"id":7}' } };
const rowOf = (value) => ({ id: "r", value });

describe("a conversation", () => {
  const forms = {
    "OpenAI's chat API": [
      ASKED,
      { role: "assistant", content: null, tool_calls: [CALL] },
      { role: "tool", tool_call_id: "a1", content: "2 kg" },
    ],
    "the Responses API": [
      ASKED,
      { type: "reasoning", summary: [] },
      { type: "function_call", call_id: "a1", name: "weigh", arguments: '{"id":7}' },
      { type: "function_call_output", call_id: "a1", output: "2 kg" },
    ],
    "Anthropic's API": [
      ASKED,
      { role: "assistant", content: [{ type: "tool_use", id: "a1", name: "weigh", input: { id: 7 } }] },
      {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: "a1", content: [{ type: "text", text: "2 kg" }] }],
      },
    ],
  };
  for (const [name, turns] of Object.entries(forms))
    it(`is read as ${name} writes it, and from its JSON text`, () =>
      assert.deepEqual(
        [conversationIn(turns), conversationIn(JSON.stringify(turns))],
        [{ turns: TURNS }, { turns: TURNS }],
      ));

  it("keeps its images, whichever API wrote them", () => {
    const images = [
      { type: "image_url", image_url: { url: "data:image/png;base64,AA" } },
      { type: "image", source: { type: "base64", media_type: "image/png", data: "AA" } },
    ];
    const text = { type: "text", text: "What is it?" };
    assert.deepEqual(conversationIn([{ role: "user", content: [text, ...images] }])!.turns, [
      { role: "user", content: "What is it?", parts: [text, images[0], images[0]] },
    ]);
  });

  for (const value of [
    [],
    [{ role: "manager", content: "x" }],
    [{ role: "user" }],
    [{ role: "constructor", content: "x" }],
    "[1]",
  ])
    it(`is not ${JSON.stringify(value)}`, () => assert.equal(conversationIn(value), undefined));
});

describe("a row of fine-tuning data", () => {
  const system = { role: "system", content: "The old prompt." };
  const row = rowOf({ messages: [system, ASKED, { role: "assistant", content: "2 kg" }] });

  it("has its last turn as the expected answer, and shows no old prompt", () => {
    assert.deepEqual([cellOf(row, "input"), cellOf(row, "expected")], ["Weigh it.", "2 kg"]);
    assert.deepEqual(readableFieldsOf(row), [
      ["messages", "Weigh it."],
      ["expected", "2 kg"],
    ]);
  });

  it("expects a tool call where that is its last turn", () =>
    assert.equal(
      cellOf(rowOf({ messages: [ASKED, { role: "assistant", tool_calls: [CALL] }] }), "expected"),
      '{"name":"weigh","arguments":{"id":7}}',
    ));

  it("may be ShareGPT's, and gives way to a column of answers", () => {
    const conversations = [
      { from: "human", value: "Hi." },
      { from: "gpt", value: "Hello." },
    ];
    assert.equal(cellOf(rowOf({ conversations }), "expected"), "Hello.");
    assert.equal(cellOf(rowOf({ conversations, expected: "Hey." }), "expected"), "Hey.");
  });

  it("is no mere history", () =>
    assert.equal(cellOf(rowOf({ history: row.value.messages, question: "Why?" }), "expected"), undefined));

  it("keeps the key that splits of format 1 know it by", () =>
    assert.equal(
      format1KeysOf(row, { ...DEFAULT_COLUMNS, mustPass: "mustPass" }, [])[0],
      hashOf(`messages: ${JSON.stringify(row.value.messages)}`.toLowerCase()),
    ));
});
