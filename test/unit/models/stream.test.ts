import assert from "node:assert/strict";
import { gatherStream } from "../../../src/models/stream";
import { chunk } from "../../support/scriptedModel";

async function replyOf(chunks: Iterable<object>) {
  const stream = async function* () {
    yield* chunks;
  };
  const { text, cutOff } = await gatherStream(stream(), () => {});
  return { text, cutOff };
}

describe("gatherStream", () => {
  const parts = [{ type: "thinking", text: "Hmm" }, { type: "text", text: "a" }, { text: "ir" }];
  const deltas: [object[], string][] = [
    [[{ role: "assistant" }, { content: "a" }, { content: "ir" }], "air"],
    [[{ content: null, reasoning: "Hmm" }, { content: "air" }], "air"],
    [[{ content: null, reasoning_content: "air" }], ""],
    [[{ content: "air", reasoning: { steps: 2 } }], "air"],
    [[{ content: parts }], "air"],
    [[{ content: "" }], ""],
    [[{ content: null, refusal: "I can't." }], "I can't."],
    [[{ content: "<thi" }, { content: "nk>Hmm</th" }, { content: "ink>air" }], "air"],
  ];
  for (const [sent, text] of deltas) {
    it(`reads ${JSON.stringify(sent)} as "${text}"`, async () => {
      const chunks = [...sent.map((delta) => chunk(delta)), chunk({}, "stop"), { choices: null }];
      assert.deepEqual(await replyOf(chunks), { text, cutOff: false });
    });
  }

  const teaching = "Reason like this:\n<think>\nsteps\n</think>\nThen answer.";
  const contents: [content: string, finish: string, text: string, cutOff: boolean][] = [
    ["\n<think>```\ndraft\n```</think>\n\nair", "stop", "air", false],
    ["<thinking>Hmm</thinking>air", "stop", "air", false],
    ["Hmm\n</think>\nair", "stop", "air", false],
    ["<think>Row two fails, so maybe", "stop", "", true],
    [teaching, "stop", teaching, false],
    [`<think>Hmm</think>${teaching}`, "stop", teaching, false],
    ["End with </think> always.", "stop", "End with </think> always.", false],
    ["  air\n", "stop", "  air\n", false],
    ["Sort each", "length", "Sort each", true],
    ["Sort each", "content_filter", "Sort each", true],
  ];
  for (const [content, finish, text, cutOff] of contents) {
    it(`reads ${JSON.stringify(content)} that ends by ${finish}`, async () => {
      assert.deepEqual(await replyOf([chunk({ content }, finish)]), { text, cutOff });
    });
  }

  for (const finish of [null, "", "error", "abort"]) {
    it(`throws when the last reason is ${JSON.stringify(finish)}`, async () => {
      await assert.rejects(replyOf([chunk({ content: "Half of" }, finish)]), /broke off/);
    });
  }

  it("leaves a model that has run away, and does not take its reasoning for an answer", async () => {
    function* endless() {
      for (;;) yield chunk({ content: "<think>".padEnd(100_000, "la ") });
    }
    const { text, cutOff } = await replyOf(endless());
    assert.deepEqual([text.length, cutOff], [0, true]);
  });
});
