import assert from "node:assert/strict";
import { GENERALIZING, rowsOn, runEngine, topicOf, type Script } from "../../support/engine";

const withExamples: Script["withExamples"] = (parent, rows, most) => ({
  prompt: [parent.prompt, ...rows.slice(0, most).map(({ row }) => `know ${topicOf(row)}`)].join("\n"),
});

describe("a candidate of examples", () => {
  it("is tried first, and takes no reflection", async () => {
    const { leader, state } = await runEngine({ ...GENERALIZING, withExamples });
    assert.deepEqual(
      [leader.origin, state.usage.reflections, state.verdict?.status],
      ["examples", 0, "confirmed"],
    );
  });

  it("is no rewrite to reflection, though its child is", async () => {
    const { revisions } = await runEngine({
      ...GENERALIZING,
      parts: { selector: "current-best" },
      withExamples: (parent) => ({ prompt: `${parent.prompt}\nknow a` }),
    });
    assert.deepEqual(
      revisions.map(({ isRewrite }) => isRewrite),
      [false, true, true],
    );
  });

  it("is made only of rows that candidates are not compared on", async () => {
    const offered: string[] = [];
    const { state } = await runEngine({
      ...GENERALIZING,
      withExamples: (parent, rows, most) => (
        offered.push(...rows.map(({ row }) => row.id)),
        withExamples(parent, rows, most)
      ),
    });
    assert.equal(offered.length, 24);
    assert.deepEqual(
      offered.filter((id) => state.validationRowIds.includes(id)),
      [],
    );
  });

  const none: [string, Script][] = [
    ["the rows are themselves the goal", { rows: rowsOn("abcd", 12) }],
    ["it is turned off", { ...GENERALIZING, parts: { examples: false } }],
    ["the strategy is the reference", { ...GENERALIZING, strategy: "reference" }],
  ];
  for (const [where, script] of none)
    it(`is not tried where ${where}`, async () => {
      const { state } = await runEngine({ ...script, withExamples });
      assert.ok(state.candidates.length > 1);
      assert.ok(state.candidates.every(({ origin }) => origin !== "examples"));
    });

  it("takes fewer rows where a guard refuses so many", async () => {
    const { state } = await runEngine({
      ...GENERALIZING,
      withExamples,
      guard: async ({ prompt }) => (prompt.length > 60 ? "It is too long." : undefined),
    });
    assert.equal(state.candidates[1].components.prompt.split("\n").length, 1 + 6);
  });

  it("takes fewer rows where a cost limit could not pay for so long a text and a proposal after it", async () => {
    const linesOn = async (maxCost: number) => {
      const { state } = await runEngine({
        ...GENERALIZING,
        seed: { prompt: "A seed that has forty characters in all." },
        limits: { maxCost, maxIterations: 1 },
        costs: { task: 0.01, reflection: 0.01 },
        withExamples,
      });
      return state.candidates[1].components.prompt.split("\n").length - 1;
    };
    assert.deepEqual([await linesOn(30), await linesOn(2.4)], [24, 6]);
  });

  it("is not tried again once it has failed to help", async () => {
    const { state, ending } = await runEngine({
      ...GENERALIZING,
      withExamples: (parent) => ({ prompt: `${parent.prompt}\nidle` }),
    });
    assert.equal(ending.stopReason, "perfect");
    assert.equal(state.candidates.filter(({ origin }) => origin === "examples").length, 1);
  });

  const oneMore: Script["withExamples"] = (parent) => ({
    prompt: `${parent.prompt}\nknow ${"abcd"[parent.prompt.split("\n").length - 1]}`,
  });
  for (const [proposal, tries] of [
    ["is refused", 3],
    ["loses", 1],
  ] as const)
    it(`is tried ${tries} times in two iterations whose proposal ${proposal}`, async () => {
      let count = 0;
      const { state } = await runEngine({
        ...GENERALIZING,
        limits: { maxCalls: 900, maxIterations: 2 },
        withExamples: oneMore,
        revise: () => (proposal === "loses" ? `idle ${count++}` : "seed"),
      });
      assert.equal(state.candidates.filter(({ origin }) => origin === "examples").length, tries);
    });
});
