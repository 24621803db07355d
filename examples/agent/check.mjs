// House rules for the agent's prompt and its tool. They read the texts, and call no model.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SYSTEM_PROMPT } from "./prompt.mjs";

const tools = JSON.parse(readFileSync(new URL("tools.json", import.meta.url), "utf8"));

test("the prompt names the service", () => assert.match(SYSTEM_PROMPT, /bike-share/));

for (const [name, { description, parameters }] of Object.entries(tools)) {
  test(`the prompt says when to call ${name}`, () => assert.ok(SYSTEM_PROMPT.includes(name)));

  for (const parameter of Object.keys(parameters.properties))
    test(`the description of ${name} explains its parameter ${parameter}`, () =>
      assert.ok(description.includes(parameter)));
}
