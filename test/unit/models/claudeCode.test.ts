import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeCodeModel } from "../../../src/models/claudeCode";
import { keyInEnvironment, providersFrom } from "../../../src/models/providers";
import { fakeContext } from "../../support/callContext";
import { claudeStandIn } from "../../support/claude";
import { HELLO, WHO } from "./endpoint";

describe("Claude Code", () => {
  const env = { PATH: process.env.PATH, ANTHROPIC_API_KEY: "made-up-key" };
  const standIn = (result: object, apiKeyVariable?: string, generation = {}) => {
    const folder = claudeStandIn(result);
    const defined = { "claude-code": { executable: join(folder, "claude"), apiKeyVariable } };
    const provider = providersFrom(defined, env).get("claude-code")!;
    const endpoint = { provider, key: keyInEnvironment(provider, env) };
    const model = new ClaudeCodeModel(
      { role: "task", who: WHO, endpoint, model: "default", generation },
      env,
    );
    return {
      ask: () => model.complete(HELLO, fakeContext()),
      call: () => JSON.parse(readFileSync(join(folder, "calls.jsonl"), "utf8")),
    };
  };

  it("has the user's sign-in settings, but not their hooks or a key that is meant for others", async () => {
    const { ask, call } = standIn({ result: "<thinking>Hmm</thinking>Hi" });
    assert.equal((await ask()).text, "Hi");
    assert.match(call().args.join(" "), /--setting-sources user --safe-mode/);
    assert.equal(call().key, undefined);
  });

  it("pays with a key that the user has named for it", async () => {
    const { ask, call } = standIn({ result: "Hi" }, "ANTHROPIC_API_KEY");
    await ask();
    assert.equal(call().key, "made-up-key");
  });

  it("says how to name that key when it is signed out", () =>
    assert.rejects(
      standIn({ is_error: true, result: "Not logged in" }).ask(),
      /Not logged in.*claude-code\.apiKeyVariable/,
    ));

  it("refuses parameters before any call", () => {
    assert.throws(() => standIn({}, undefined, { parameters: { seed: 1 } }), /takes no parameters.*seed/);
  });
});
