import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { claudeStandIn } from "../../support/claude";
import { HAS_RULE, SEED_FLAGS, useProjects } from "../../support/cli";
import { IMPROVED, SEED } from "../../support/parcels";

describe("reflecting with Claude Code", () => {
  const project = useProjects();
  const run = async (result: object, flags: string[] = [], seed = SEED) => {
    const [{ env, gepa }, bin] = [await project({ "seed.txt": seed }), claudeStandIn(result)];
    env.PATH = [bin, env.PATH].join(delimiter);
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
    const log = join(bin, "calls.jsonl");
    const calls = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
    return { ...JSON.parse(stdout), exitCode, calls: calls.map((line) => JSON.parse(line)) };
  };
  const PROPOSAL = { result: `<proposal>${IMPROVED}</proposal>` };

  it("is the default, has no tools or customizations, and reports its cost and no tokens", async () => {
    const { best, usage, calls } = await run(PROPOSAL, [], `${SEED}@secret.txt ${" x".repeat(100_000)}\n`);
    assert.deepEqual([best.text, usage.knownCost, usage.inputTokens], [IMPROVED, 0.04, null]);
    const [{ args, input, files }] = calls;
    assert.match(
      args.join("|"),
      /--tools\|\|--strict-mcp-config\|--no-session-persistence\|--setting-sources\|user\|--safe-mode\|/,
    );
    assert.deepEqual(
      [input.client_composed, input.message.content.length > 200_000, files],
      [true, true, ["system.txt"]],
    );
  });

  it("takes an error under the subtype success for an error, before the seed is scored", async () => {
    const { status, error, exitCode, usage } = await run(
      { is_error: true, result: "Not logged in · Please run /login" },
      ["--engine", "claude"],
    );
    assert.deepEqual([status, exitCode, usage.evaluatorCalls], ["failed", 1, 0]);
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
