import assert from "node:assert/strict";
import type { Message } from "../../../src/models/chatModel";
import { asOneTurn } from "../../../src/models/oneTurn";
import { responsesInput } from "../../../src/models/wireMessages";

const PICTURED: Message = {
  role: "user",
  content: "Send this.",
  parts: [
    { type: "text", text: "Send this." },
    { type: "image_url", image_url: { url: "data:image/png;base64,AA" } },
  ],
};
const CALLED: Message[] = [
  { role: "assistant", content: "", toolCalls: [{ id: "a1", name: "weigh", arguments: "{}" }] },
  { role: "tool", content: "2 kg", toolCallId: "a1" },
];

describe("a conversation with images and tool calls", () => {
  it("goes to the Responses API as its items", () =>
    assert.deepEqual(responsesInput([PICTURED, ...CALLED]), [
      {
        role: "user",
        content: [
          { type: "input_text", text: "Send this." },
          { type: "input_image", image_url: "data:image/png;base64,AA", detail: "auto" },
        ],
      },
      { type: "function_call", call_id: "a1", name: "weigh", arguments: "{}" },
      { type: "function_call_output", call_id: "a1", output: "2 kg" },
    ]));

  it("is refused by a model that takes only words", () => {
    assert.throws(() => asOneTurn([PICTURED], {}, "It"), /It can't be given images or files/);
    assert.throws(() => asOneTurn(CALLED, {}, "It"), /It can't be given earlier tool calls/);
  });
});
