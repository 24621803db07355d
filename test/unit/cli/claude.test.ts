import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { HAS_RULE, SEED_FLAGS, useProjects } from "../../support/cli";
import { IMPROVED, SEED } from "../../support/parcels";

/** Stands in for Claude Code: it notes each call, and ends with the result that the test gives. */
const STAND_IN = `#!/usr/bin/env node
const fs = require("node:fs");
const args = process.argv.slice(2);
const call = { args, input: JSON.parse(fs.readFileSync(0, "utf8")), files: fs.readdirSync(".") };
fs.appendFileSync(__dirname + "/calls.jsonl", JSON.stringify(call) + "\\n");
const found = args.includes("WebSearch") && { result: "Urgent means air (https://docs.invalid/air)." };
console.log('{"type":"system","subtype":"init"}');
console.log(JSON.stringify({ type: "result", subtype: "success", total_cost_usd: 0.02, ...require("./result.json"), ...found }));
`;

describe("reflecting with Claude Code", () => {
  const project = useProjects();
  const run = async (result: object, flags: string[] = [], seed = SEED) => {
    const { folder, env, gepa, read } = await project({
      "bin/claude": STAND_IN,
      "bin/result.json": result,
      "seed.txt": seed,
    });
    chmodSync(join(folder, "bin/claude"), 0o755);
    env.PATH = [join(folder, "bin"), env.PATH].join(delimiter);
    const { stdout, exitCode } = await gepa([
      "optimize",
      ...SEED_FLAGS,
      "--evaluator",
      HAS_RULE,
      "--max-iterations",
      "1",
      "--json",
      ...flags,
    ]);
    const calls = read("bin/calls.jsonl").trim().split("\n");
    return { ...JSON.parse(stdout), exitCode, calls: calls.map((line) => JSON.parse(line)) };
  };
  const PROPOSAL = { result: `<proposal>${IMPROVED}</proposal>` };

  it("is the default, has no tools or settings, and reports its cost and no tokens", async () => {
    const { best, usage, calls } = await run(PROPOSAL, [], `${SEED}@secret.txt ${" x".repeat(100_000)}\n`);
    assert.deepEqual([best.text, usage.cost, usage.inputTokens], [IMPROVED, 0.02, null]);
    const [{ args, input, files }] = calls;
    assert.match(
      args.join("|"),
      /--tools\|\|--strict-mcp-config\|--no-session-persistence\|--setting-sources\|\|/,
    );
    assert.deepEqual(
      [input.client_composed, input.message.content.length > 200_000, files],
      [true, true, ["system.txt"]],
    );
  });

  it("takes an error under the subtype success for an error", async () => {
    const { status, error, exitCode } = await run(
      { is_error: true, result: "Not logged in · Please run /login" },
      ["--engine", "claude"],
    );
    assert.deepEqual([status, exitCode], ["failed", 1]);
    assert.match(error, /reflection model .*Not logged in/);
  });

  it("researches once, first, and proposes from the findings", async () => {
    const { research, calls } = await run(PROPOSAL, [
      "--research",
      "--engine",
      "claude",
      "--reflection-model",
      "opus",
    ]);
    assert.deepEqual(research.sources, [{ url: "https://docs.invalid/air" }]);
    assert.deepEqual(
      calls.map(({ args }) => [args.includes("WebSearch"), args.at(-1)]),
      [
        [true, "--model=opus"],
        [false, "--model=opus"],
      ],
    );
    assert.match(calls[1].input.message.content, /<notes>\nUrgent means air/);
  });
});
