import assert from "node:assert/strict";
import fc from "fast-check";
import { STRATEGY_NAMES, searchSchema } from "../../../src/engine/settings";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE } from "../../../src/record/state";
import { FAILED, GENERALIZING, knowsTopic, rowsOn, runEngine, topicOf, turns } from "../../support/engine";
import { holdsOfMany } from "../../support/properties";

const SELECTORS = searchSchema.shape.selector.unwrap().options;
const SWITCHES = ["examples", "failures", "memory", "race", "merge"];
const KNOWS_ALL = ["know a", "know b", "know c", "know d", "seed"];

describe("the search", () => {
  for (const strategy of STRATEGY_NAMES) {
    it(`${strategy}: learns every rule, and the verdict confirms it`, async () => {
      const { lines, state, ending } = await runEngine({ ...GENERALIZING, strategy });
      assert.deepEqual(lines.sort(), KNOWS_ALL);
      assert.deepEqual(
        [ending.stopReason, state.verdict?.status, state.verdict?.gain],
        ["perfect", "confirmed", 1],
      );
    });

    it(`${strategy}: takes components in turn`, async () => {
      const { leader } = await runEngine({ strategy, rows: rowsOn("abcd", 1), seed: { one: "1", two: "2" } });
      assert.deepEqual(
        Object.values(leader.components).map((text) => text.split("\n").length),
        [3, 3],
      );
    });

    it(`${strategy}: climbs a negative scale with no rows and no range`, async () => {
      const { state, lines } = await runEngine({
        strategy,
        range: null,
        limits: { maxIterations: 5 },
        score: (text) => -5000 + 100 * text.split("\n").length,
        revise: ({ parent }) => `${parent.prompt}\nmore`,
      });
      assert.deepEqual([lines.length, state.verdict?.status, state.verdict?.gain], [6, "confirmed", 500]);
    });

    it(`${strategy}: never prefers a candidate for crashing on the rows that it would lose`, async () => {
      const { leader } = await runEngine({
        strategy,
        rows: rowsOn("abcdef", 1),
        range: null,
        limits: { maxIterations: 6 },
        score: (text, row) =>
          text === "seed" ? (topicOf(row) === "a" ? 0.2 : 0.5) : topicOf(row) === "a" ? 0.9 : FAILED,
        revise: ({ parent }) => `${parent.prompt}!`,
      });
      assert.equal(leader.id, "c0");
    });
  }

  for (const parts of [
    ...SWITCHES.map((name) => ({ [name]: false })),
    ...SELECTORS.map((selector) => ({ selector })),
  ]) {
    it(`learns every rule with ${JSON.stringify(parts)}`, async () => {
      assert.deepEqual([...new Set((await runEngine({ ...GENERALIZING, parts })).lines)].sort(), KNOWS_ALL);
    });
  }

  it("uses a proposal whole, with the lines that do nothing", async () => {
    const { leader } = await runEngine({
      rows: rowsOn("a", 4),
      seed: { prompt: "Parcels go west." },
      revise: () => "know a\nParcels go east.",
    });
    assert.equal(leader.components.prompt, "know a\nParcels go east.");
  });

  it("tells of a refusal that comes after later iterations have ended", async () => {
    let release: () => void;
    const othersEnded = new Promise<void>((resolve) => (release = resolve));
    let count = 0;
    const { revisions } = await runEngine({
      rows: rowsOn("ab", 4),
      concurrency: 8,
      limits: { maxIterations: 8 },
      parts: { proposalsInFlight: 2 },
      revise: async () => {
        if (++count === 4) release();
        return count === 1 ? othersEnded.then(() => "forbidden") : `text ${count}`;
      },
      guard: async ({ prompt }) => (prompt === "forbidden" ? "It is forbidden." : undefined),
    });
    assert.deepEqual([revisions[4].lastRefusal, revisions[7].lastRefusal], ["It is forbidden.", undefined]);
  });

  it("tells the next reflection what was tried with its score, and why a proposal was refused", async () => {
    const replies = ["seed\nknow a", "seed\nforbidden", "know a\nknow b"];
    const { revisions, events } = await runEngine({
      rows: rowsOn("ab", 2),
      revise: () => replies.shift()!,
      guard: async ({ prompt }) => (prompt.includes("forbidden") ? "It is forbidden." : undefined),
    });
    assert.deepEqual(
      revisions.map(({ lastRefusal }) => lastRefusal),
      [undefined, undefined, "It is forbidden."],
    );
    assert.deepEqual(
      revisions[2].tried!.map(({ score, results, isParent }) => [score, results.length, isParent]),
      [
        [0, 4, false],
        [0.5, 4, true],
      ],
    );
    assert.doesNotMatch(JSON.stringify(events.filter(({ type }) => type === "proposed")), /forbidden/);
  });

  it("merges proposals that were in flight together, and scores each merge", async () => {
    const topics = [..."abcd"];
    const { lines, state } = await runEngine({
      ...GENERALIZING,
      concurrency: 16,
      parts: { proposalsInFlight: 2 },
      limits: { maxIterations: 2 },
      revise: async ({ parent }) => (await turns(20), `${parent.prompt}\nknow ${topics.pop()}`),
    });
    assert.deepEqual(lines.sort(), ["know c", "know d", "seed"]);
    const merges = state.candidates.filter(({ origin }) => origin === "merge");
    assert.deepEqual(
      merges.map(({ cells }) => cells.size),
      [24],
    );
  });

  it("compares on more rows once the leader gets all of the common ones right", async () => {
    const rows = [...rowsOn("a", 60), ...rowsOn("b", 20, "late"), ...rowsOn("ab", 40, "shown")];
    const { lines, state } = await runEngine({
      ...GENERALIZING,
      rows,
      seed: { prompt: "know a" },
      limits: { maxCalls: 500 },
    });
    assert.deepEqual([lines, state.validationRowIds.length], [["know a", "know b"], 80]);
  });

  it("measures the noise by running the seed again", async () => {
    let calls = 0;
    const { state } = await runEngine({
      range: null,
      score: () => [9, 11, 9, 11][calls++] ?? 0,
      limits: { maxCalls: 40 },
    });
    assert.equal(state.noise, Math.sqrt(4 / 3));
  });

  it("keys results by row, whatever order they arrive in", async () => {
    const { state } = await runEngine({
      rows: rowsOn("abcdefgh", 1),
      concurrency: 8,
      range: null,
      limits: { maxIterations: 1 },
      score: async (_, row) => (await turns(8 - row.line!), row.line!),
    });
    assert.equal(state.candidates[0].cells.size, 8);
    for (const [rowId, { total, scored }] of state.candidates[0].cells)
      assert.equal(`row${total / scored}`, rowId);
  });

  it("folds its events into the same state again", async () => {
    const { events, state } = await runEngine(GENERALIZING);
    assert.deepEqual(
      events.reduce((folded, event) => reduce(folded, { at: 0, event }), EMPTY_STATE),
      state,
    );
  });

  it("keeps every limit, and leaves the verdict its share", async () => {
    const cases = fc.record({
      maxCalls: fc.integer({ min: 1, max: 150 }),
      maxCost: fc.integer({ min: 20, max: 200 }),
      concurrency: fc.integer({ min: 1, max: 16 }),
      strategy: fc.constantFrom(...STRATEGY_NAMES),
      randomSeed: fc.nat(1000),
    });
    await holdsOfMany(
      cases,
      async ({ maxCalls, maxCost, ...chosen }) => {
        let calls = 0;
        const { state, ending } = await runEngine({
          ...chosen,
          limits: { maxCalls, maxCost: maxCost / 1000 },
          rows: rowsOn("abcdefghij", 10),
          sealed: GENERALIZING.sealed,
          costs: { task: 0.001, reflection: 0.005 },
          score: async (text, row) => (calls++, await turns(row.line! % 3), knowsTopic(text, row)),
        });
        assert.equal(ending.status, "finished");
        assert.equal(state.usage.evaluatorCalls, calls);
        assert.ok(calls <= maxCalls && state.usage.knownCost <= maxCost / 1000);
        const isJudged = Boolean(state.leaderId) && Math.min(maxCalls, maxCost) >= 20;
        if (isJudged) assert.ok(state.verdict!.rows > 0);
        return isJudged;
      },
      { share: 0.5, seed: 7, numRuns: 80 },
    );
  });
});
