import assert from "node:assert/strict";
import { delimiter, dirname } from "node:path";
import { proposing, useProjects } from "../../support/cli";
import { copyExamples, agentThatKeepsRules } from "../../support/exampleWorkspace";
import { HOUSE_RULES, MENDED_SEARCH, retrievalModels } from "../../support/programModel";

describe("the examples of whole programs", function () {
  this.timeout(600_000);
  const project = useProjects();

  it("retrieval: of five prompts, only the faulty one changes", async () => {
    const { folder, json, requestsTo } = await project({}, { reply: retrievalModels });
    copyExamples(folder);
    const result = await json(["--task", "retrieval", "--max-calls", "60", "--concurrency", "2"]);
    assert.equal(result.verdict.status, "confirmed", result.stderr);
    assert.match(result.stderr, /never sent "greet", "translate", "shorten"/);
    const { search, answer, greet } = result.best!.components;
    assert.deepEqual(
      [search, answer.slice(0, 10), greet.slice(0, 9)],
      [MENDED_SEARCH, "Answer the", "Greet the"],
    );

    const asked = requestsTo("reflect").map(({ messages }) => messages[0].content);
    const [judged, [blame, rewrite, ...more]] = [true, false].map((isCritic) =>
      asked.filter((text) => text.startsWith("Judge") === isCritic),
    );
    assert.match(blame, /would mend the most: search, answer\.$/);
    assert.match(
      rewrite,
      /part named "search"[^]*step 1 \(search, task\)[^]*output: stations[^]*step 2 \(answer/,
    );
    assert.deepEqual(more, []);
    assert.match(judged[0], /<steps>[^]*Notes:\nAlder has 18 docks/);
    assert.doesNotMatch(judged.join(), /general topic|Write keywords|one short sentence/);
    assert.equal(result.usage.byRole.task!.calls, 2 * result.usage.evaluatorCalls);
  });

  it("coding: with an agent that ignores the file, the score stays flat and no win is claimed", async () => {
    const reply = proposing((parent, count) => `${parent}\n${HOUSE_RULES} (${count})`);
    const { folder, env, json, read, gepa } = await project({}, { reply });
    copyExamples(folder);
    env.PATH = [dirname(agentThatKeepsRules("name.length % 3 === 0")), env.PATH].join(delimiter);
    const before = read("coding/src/fares.mjs");
    const result = await json(["--task", "coding", "--max-calls", "50"]);
    assert.equal(result.verdict.status, "no-change", result.stderr);
    assert.ok(result.usage.reflections > 0);
    assert.equal(read("coding/src/fares.mjs"), before);

    const calls = read(`${result.runDir.replace(folder, "")}/journal.jsonl`)
      .trim()
      .split("\n")
      .flatMap((line) => JSON.parse(line).event ?? [])
      .filter(({ type }) => type === "evaluated");
    // A task that an earlier call had left solved would be defined twice, and would score otherwise.
    for (const { outcome } of calls)
      assert.equal(outcome.score, /Added (\w+)/.exec(outcome.output)![1].length % 3 === 0 ? 1 : 0.25);
    assert.ok(new Set(calls.map(({ rowId }) => rowId)).size < calls.length);
    assert.match((await gepa(["show", result.runDir])).stdout, /No change/);
  });
});
