import assert from "node:assert/strict";
import { RequestRefused, type Message } from "../../../src/models/chatModel";
import { Outage } from "../../../src/problem";
import { fakeContext } from "../../support/callContext";
import { chunk } from "../../support/scriptedModel";
import { useEndpoint } from "./endpoint";

const words = (count: number, role: Message["role"] = "user"): Message => ({
  role,
  content: "word ".repeat(count),
});

describe("a prompt that the server may have cut", () => {
  const lab = useEndpoint();
  /** @param read the tokens that the server reads, of messages with so many words */
  const counting = (read: (total: number, each: number[]) => number) => {
    lab.server.options.reply = ({ messages }) => {
      const each = messages.map(({ content }) => content.trim().split(/\s+/).length);
      const usage = {
        prompt_tokens: read(
          each.reduce((sum, one) => sum + one),
          each,
        ),
      };
      return { chunks: [chunk({ content: "Hi" }, "stop"), { usage }] };
    };
  };

  const cuts: [string, Message[], Parameters<typeof counting>[0]][] = [
    ["far past its context", [words(9000)], (total) => Math.min(total, 3000)],
    ["just past its context", [words(4000, "system"), words(200)], (total) => Math.min(total, 4096)],
    ["to half of its context", [words(4200)], (total) => (total > 4096 ? 2050 : total)],
    [
      "by its oldest turn",
      [words(5000), words(600, "assistant"), words(9)],
      (total, [oldest]) => (total > 4096 ? total - oldest : total),
    ],
  ];
  for (const [how, messages, read] of cuts) {
    it(`stops the run when it is cut ${how}`, async () => {
      counting(read);
      await assert.rejects(lab.model().complete(messages, fakeContext()), (error: Error) => {
        assert.match(error.message, /read only \d+ tokens.*OLLAMA_CONTEXT_LENGTH/);
        return !(error instanceof RequestRefused || error instanceof Outage);
      });
    });
  }

  it("lets a shorter reflection be tried", async () => {
    counting((total) => Math.min(total, 2048));
    await assert.rejects(lab.model({ role: "reflection" }).complete([words(5000)], fakeContext()), {
      tooLong: true,
    });
  });

  it("tests once that the context passes a power of two, and still finds a prompt that is halved to it", async () => {
    counting((total) => (1.3 * total > 4096 ? 2050 : Math.round(1.3 * total)));
    const model = lab.model();
    for (const count of [1572, 1575, 1579]) await model.complete([words(count)], fakeContext());
    assert.equal(lab.server.requests.length, 3 + 1);
    await assert.rejects(model.complete([words(3200)], fakeContext()), /read only 2050 tokens/);
  });

  const whole: [string, Parameters<typeof counting>[0], tests: number][] = [
    ["counts as we do", (total) => total, 0],
    ["has a thriftier tokenizer", (total) => Math.round(total / 3), 1],
    ["gives one count for everything", () => 1000, 2],
    ["counts only what it has not cached", (total) => (total % 1000 === 0 ? total / 2 : 64), 1],
    ["gives no real count", () => 100, 0],
  ];
  for (const [how, read, tests] of whole) {
    it(`is whole where the server ${how}, which takes ${tests} more calls to show`, async () => {
      counting(read);
      const model = lab.model();
      for (const count of [5000, 7000])
        assert.equal((await model.complete([words(count)], fakeContext())).text, "Hi");
      assert.equal(lab.server.requests.length, 2 + tests);
    });
  }
});
