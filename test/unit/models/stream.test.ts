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
    [[{ content: "[THINK]Maybe road.[/THI" }, { content: "NK]air" }], "air"],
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

  it("takes the first of several answers", async () => {
    const second = { choices: [{ index: 1, delta: { content: "road" }, finish_reason: "length" }] };
    assert.deepEqual(await replyOf([second, chunk({ content: "air" }, "stop"), second]), {
      text: "air",
      cutOff: false,
    });
  });

  type Piece = [index: number | undefined, id: string | undefined, name: string | undefined, text: string];
  const none = undefined;
  const streams: [string, Piece[], calls: string[]][] = [
    [
      "repeats the id and name",
      [
        [0, "a", "find", ""],
        [0, "a", "find", '{"x":'],
        [0, "a", "find", '{"y":1}}'],
      ],
      ['find{"x":{"y":1}}'],
    ],
    [
      "repeats the name alone",
      [
        [0, none, "find", '{"x"'],
        [0, none, "find", ":1}"],
        [0, "", "find", ""],
      ],
      ['find{"x":1}'],
    ],
    [
      "repeats the whole call at its end",
      [
        [0, "a", "find", '{"x"'],
        [0, none, none, ":1}"],
        [0, "a", "find", '{"x":1}'],
      ],
      ['find{"x":1}'],
    ],
    [
      "makes up an id for each piece",
      [
        [0, "a", "find", '{"x"'],
        [0, "b", none, ":1}"],
      ],
      ['find{"x":1}'],
    ],
    [
      "mixes two calls with no index",
      [
        [none, "a", "find", '{"x"'],
        [none, "b", "find", "{"],
        [none, "a", "find", ":1}"],
        [none, "b", "find", "}"],
      ],
      ['find{"x":1}', "find{}"],
    ],
    [
      "calls a tool twice alike",
      [
        [0, "a", "find", "{}"],
        [0, "b", "find", "{}"],
      ],
      ["find{}", "find{}"],
    ],
    [
      "calls a tool twice with no ids",
      [
        [0, none, "find", '{"x":1}'],
        [0, none, "find", '{"x":2}'],
      ],
      ['find{"x":1}', 'find{"x":2}'],
    ],
    [
      "gives two calls one id",
      [
        [0, "a", "find", "{}"],
        [1, "a", "find", "{}"],
      ],
      ["find{}", "find{}"],
    ],
  ];
  for (const [name, pieces, calls] of streams) {
    it(`gathers tool calls from a stream that ${name}`, async () => {
      const chunks = pieces.map(([index, id, name, text]) =>
        chunk({ tool_calls: [{ index, id, function: { name, arguments: text } }] }),
      );
      const { toolCalls } = await gatherStream([...chunks, chunk({}, "tool_calls")], () => {});
      assert.deepEqual(
        toolCalls?.map((call) => call.name + call.arguments),
        calls,
      );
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
