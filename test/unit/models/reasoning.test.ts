import assert from "node:assert/strict";
import { withoutReasoning } from "../../../src/models/reasoning";

const read = (text: string, cutOff = false) => withoutReasoning({ text, cutOff });

describe("reasoning", () => {
  const beforeBilling = [
    "[THINK]Maybe shipping.[/THINK]billing",
    "<thought>Maybe shipping.</thought>\nbilling",
    "<reasoning>\nMaybe shipping.\n</reasoning>\n\nbilling",
    "<THINKING>Maybe shipping.</THINKING> billing",
    "<think> maybe shipping </think> billing",
    "<think></think>billing",
    "<seed:think>Maybe shipping.</seed:think>billing",
    "◁think▷Maybe shipping.◁/think▷billing",
    "<|channel>thought\nMaybe shipping.<channel|>billing",
    "<|START_THINKING|>Maybe shipping.<|END_THINKING|><|START_RESPONSE|>billing<|END_RESPONSE|>",
    "<|channel|>analysis<|message|>Maybe shipping.<|end|><|start|>assistant<|channel|>final<|message|>billing<|return|>",
    "<think>Maybe shipping.</think>\n<thinking>No.</thinking>\nbilling",
    "Maybe shipping.</think>billing",
    "Maybe shipping.\r\n</think>\r\nbilling",
    "Maybe shipping.[/THINK]billing",
    "The prompt wants <think>steps</think> first.\n</think>\nbilling",
    "<think>It must end with `</think>`, and the </think> tag is missing.\n</think>billing",
    "<think>It wants\n<think>\nsteps\n</think>\nfirst.</think>billing",
    "<think>It wants:\n<think>\nfirst.</think>billing",
  ];
  for (const text of beforeBilling) {
    it(`is no part of ${JSON.stringify(text)}`, () => {
      assert.deepEqual(read(text), { text: "billing", cutOff: false });
    });
  }

  const mentions = [
    "Wrap your steps in [THINK] and [/THINK].",
    "Use <thought>steps</thought> before each action.",
    "<think> tags hold a model's reasoning.",
    "<think> and </think> go around the steps.",
    "The closing tag is `</think>`.",
    "The closing tag is </think>",
    "</think>",
    '{"tag": "a</think>b"}',
    "<proposal>\nEnd your steps with this line:\n</think>\nThen answer.\n</proposal>",
    "<proposal>\n<thinking>Steps go here.</thinking>\nThen answer.\n</proposal>",
    "The template ends in:\n```\n</think>\n```",
    "<thinker>Kant</thinker>",
  ];
  for (const text of mentions) {
    it(`is not in ${JSON.stringify(text)}`, () => {
      assert.deepEqual(read(text), { text, cutOff: false });
      assert.equal(read(`[THINK]Hmm.[/THINK]\n${text}`).text, text);
    });
  }

  for (const text of ["[THINK]Maybe", "<thought>\nMaybe", "<think> maybe", "<think>"]) {
    it(`leaves no answer when it is cut off at ${JSON.stringify(text)}`, () => {
      assert.deepEqual(read(text, true), { text: "", cutOff: true });
    });
  }
});
