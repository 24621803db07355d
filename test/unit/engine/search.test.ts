import assert from "node:assert/strict";
import fc from "fast-check";
import { SWITCHES } from "../../../src/engine/parts";
import { seededRandom } from "../../../src/engine/random";
import { STRATEGY_NAMES, searchSchema } from "../../../src/engine/settings";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE } from "../../../src/record/state";
import { candidateScoreText } from "../../../src/reports/scores";
import { FAILED, knowsTopic, learnOne, rowsOn, runEngine, topicOf } from "../../support/engine";
import { holdsOfMany } from "../../support/properties";

const SELECTORS = searchSchema.shape.selector.unwrap().options;

const KNOWS_ALL = ["know a", "know b", "know c", "know d", "seed"];
const generalizing = {
  rows: rowsOn("abcd", 12),
  sealed: rowsOn("abcd", 5, "sealed"),
  limits: { maxCalls: 900 },
};
const turns = async (count: number) => {
  for (let turn = 0; turn < count; turn++) await new Promise(setImmediate);
};

describe("the search", () => {
  for (const strategy of STRATEGY_NAMES) {
    it(`${strategy}: learns every rule, and the verdict confirms it`, async () => {
      const { lines, state, ending } = await runEngine({ ...generalizing, strategy });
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
      assert.deepEqual([...new Set((await runEngine({ ...generalizing, parts })).lines)].sort(), KNOWS_ALL);
    });
  }

  it("needs fewer calls than the reference for the same result", async () => {
    const rows = rowsOn("abcd", 50);
    const calls = async (strategy) => {
      const { events } = await runEngine({ ...generalizing, rows, strategy, limits: { maxCalls: 1200 } });
      const last = events.findLastIndex(({ type }) => type === "led");
      return events.slice(0, last).filter(({ type }) => type === "evaluated").length;
    };
    assert.ok((await calls("default")) < (await calls("reference")) / 4);
  });

  it("shows the reflection only the parent's own failures, least shown first", async () => {
    const { revisions } = await runEngine({
      rows: rowsOn("abcdefghi", 1),
      seed: { prompt: "know a\nknow b\nknow c" },
      limits: { maxIterations: 2 },
      revise: ({ parent }) => `${parent.prompt}\nidle`,
    });
    assert.deepEqual(revisions.flatMap(({ traces }) => traces.map(({ row }) => topicOf(row))).sort(), [
      ..."defghi",
    ]);
  });

  it("judges a child on rows that its reflection was not shown", async () => {
    const { leader, state } = await runEngine({
      ...generalizing,
      limits: { maxIterations: 1 },
      parts: { trim: false },
      seed: { prompt: "know a\nknow b\nknow c" },
      score: (text, row) => Number(text.split("\n").includes(row.id)) || knowsTopic(text, row),
      revise: ({ traces }) => traces.map(({ row }) => row.id).join("\n"),
    });
    assert.equal(leader.id, "c0");
    assert.match(state.iterations[0].reason!, /c1 did not beat c0/);
  });

  it("tells the next reflection what was tried, and why a proposal was refused", async () => {
    const replies = ["seed\nidle", "seed\nforbidden", "seed\nknow a"];
    const { revisions, events } = await runEngine({
      rows: rowsOn("a", 3),
      revise: () => replies.shift()!,
      guard: async ({ prompt }) => (prompt.includes("forbidden") ? "It is forbidden." : undefined),
    });
    assert.deepEqual([revisions[2].rejected, revisions[2].lastRefusal], [["idle"], "It is forbidden."]);
    assert.doesNotMatch(JSON.stringify(events.filter(({ type }) => type === "proposed")), /forbidden/);
  });

  it("stops showing rejected lines to a model that copies them", async () => {
    let count = 0;
    const { revisions } = await runEngine({
      ...generalizing,
      limits: { maxIterations: 4 },
      revise: () => `seed\nidle\nfiller ${count++}`,
    });
    assert.deepEqual(
      revisions.map(({ rejected }) => rejected.length),
      [0, 1, 2, 0],
    );
  });

  it("trims the idle and harmful lines that come with a fix", async () => {
    const { lines } = await runEngine({
      ...generalizing,
      score: (text, row) => (text.includes("harm") && row.line! % 7 === 0 ? 0 : knowsTopic(text, row)),
      revise: (revision) => `${learnOne(revision)}\nharm\nidle`,
    });
    assert.deepEqual(lines.sort(), KNOWS_ALL);
  });

  for (const [maxCalls, leaderId] of [
    [900, "c1"],
    [3000, "c0"],
  ] as const)
    it(`with ${maxCalls} calls, ${leaderId} leads after a child that fixed its gate and lost one row of its race`, async () => {
      let calls = 0;
      const { leader } = await runEngine({
        ...generalizing,
        limits: { maxIterations: 1, maxCalls },
        score: (text, row) => {
          if (text === "seed") return row.line! % 4 === 0 ? 0.5 : 0;
          calls++;
          return calls <= 3 ? 1 : (row.line! % 4 === 0 ? 0.5 : 0) - (calls === 4 ? 0.1 : 0);
        },
        revise: () => "seed\nrule",
      });
      assert.equal(leader.id, leaderId);
    });

  it("trims an example as one edit", async () => {
    const example = (input: string) => `\n\nInput: ${input}\nAnswer: yes`;
    const { leader } = await runEngine({
      rows: rowsOn("a", 4),
      seed: { prompt: "seed\n" },
      score: (text) => Number(text.includes("Input: good")),
      revise: () => `seed${example("idle")}${example("good")}${example("spare")}\n`,
    });
    assert.equal(leader.components.prompt, `seed${example("good")}\n`);
  });

  it("neither trims nor prunes what was written for other rows, nor races on those", async () => {
    let count = 0;
    const alsoShown = generalizing.rows.slice(12);
    const { lines, events } = await runEngine({
      ...generalizing,
      alsoShown,
      limits: { maxIterations: 20, maxCalls: 900 },
      score: (text, row) => Number(text.includes("good") && row.line! % 5 > 0),
      revise: ({ parent }) =>
        parent.prompt === "seed" ? "seed\ngood\nbalance" : `${parent.prompt}\nidle ${count++}`,
    });
    assert.deepEqual(lines, ["seed", "good", "balance"]);
    const ran = events.flatMap((event) =>
      event.type === "evaluated" && event.iteration === 1 && event.candidateId === "c1" ? event.rowId : [],
    );
    const raced = ran.slice(3);
    assert.ok(raced.length > 0);
    assert.deepEqual(
      alsoShown.filter(({ id }) => raced.includes(id)),
      [],
    );
  });

  for (const [elsewhere, ending] of [
    [0.49, / for what it fixed at the gate, though it was behind on \d+ rows\.$/],
    [0.6, /from c0 on \d+ rows\.$/],
  ] as const)
    it(`says how a child took the lead, where it scores ${elsewhere} against 0.5 in its race`, async () => {
      let shown: unknown[] = [];
      const { state } = await runEngine({
        ...generalizing,
        limits: { maxIterations: 1, maxCalls: 900 },
        score: (text, row) => (text === "seed" ? 0.5 : shown.includes(row.id) ? 1 : elsewhere),
        revise: ({ traces }) => ((shown = traces.map(({ row }) => row.id)), "seed\nmore"),
      });
      assert.match(state.iterations[0].reason!, ending);
    });

  it("lets no child lead from behind where the race holds every row", async () => {
    let shown: unknown[] = [];
    const { state } = await runEngine({
      ...generalizing,
      rows: rowsOn("abcd", 3),
      limits: { maxIterations: 1, maxCalls: 900 },
      score: (text, row) => (text === "seed" ? 0.5 : shown.includes(row.id) ? 1 : 0.49),
      revise: ({ traces }) => ((shown = traces.map(({ row }) => row.id)), "seed\nmore"),
    });
    assert.match(state.iterations[0].reason!, /did not beat c0/);
  });

  for (const [when, rowsEach, maxCalls, ending] of [
    ["with few repeats", 3, 100, /^[\d.]+%$/],
    ["beside an estimate", 12, 900, /^≈\d+%$/],
    ["beside an exact score after enough repeats", 3, 900, /^[\d.]+% ±0$/],
  ] as const)
    it(`shows ±0 only where it is sure: ${when}`, async () => {
      const limits = { maxCalls, maxIterations: 1 };
      const { state } = await runEngine({ ...generalizing, rows: rowsOn("abcd", rowsEach), limits });
      assert.equal(state.noise, 0);
      assert.match(candidateScoreText(state, state.candidates[0]), ending);
    });

  for (const [noise, turn] of [
    [0, 8],
    [0.01, 1],
  ])
    it(`gives each side of the verdict turns of ${turn}, with a noise of ${noise}`, async () => {
      let calls = 0;
      const { state } = await runEngine({
        ...generalizing,
        score: (text, row) => 0.9 * knowsTopic(text, row) + noise * (calls++ % 7),
      });
      const sides = state.tests!.map(({ candidateId }) => candidateId);
      const turns = Array.from({ length: 32 / turn }, (_, at) => sides.slice(at * turn, (at + 1) * turn));
      for (const [at, own] of turns.entries()) {
        assert.deepEqual(own, Array(turn).fill(own[0]));
        if (at % 2 === 1) assert.notEqual(own[0], turns[at - 1][0]);
      }
    });

  it("keeps edits that only work together", async () => {
    const { lines } = await runEngine({
      rows: rowsOn("a", 4),
      score: (text) => Number(text.includes("open") && text.includes("close")),
      revise: () => "open\nseed\nclose",
    });
    assert.deepEqual(lines, ["open", "seed", "close"]);
  });

  it("merges proposals that were in flight together, and races each merge", async () => {
    const topics = [..."abcd"];
    const { lines, state } = await runEngine({
      ...generalizing,
      concurrency: 16,
      parts: { proposalsInFlight: 4, minibatchSize: 12 },
      limits: { maxIterations: 4 },
      revise: async ({ parent }) => (await turns(20), `${parent.prompt}\nknow ${topics.pop()}`),
    });
    assert.deepEqual(lines.sort(), KNOWS_ALL);
    const merges = state.candidates.filter(({ origin }) => origin === "merge");
    assert.deepEqual(
      merges.map(({ cells }) => cells.size > 0),
      [true, true, true],
    );
  });

  for (const [topics, expected] of [
    ["aaaaaaab", 3],
    ["abbbabbb", 2],
    ["abbbbbbb", 1],
  ] as const) {
    it(`has ${expected} in flight where ${topics.replaceAll("b", "").length * 15} of 120 rows fail`, async () => {
      let [open, most] = [0, 0];
      await runEngine({
        rows: rowsOn(topics, 15),
        seed: { prompt: "know b" },
        concurrency: 16,
        limits: { maxIterations: 3 },
        revise: async ({ parent }) => {
          most = Math.max(most, ++open);
          await turns(200);
          return `${parent.prompt}\nidle ${open--}`;
        },
      });
      assert.equal(most, expected);
    });
  }

  it("asks the model only where two proposals changed one line differently", async () => {
    const texts = ["top\nfor a\nend", "top\nfor b\nend"];
    const asked: string[][] = [];
    const { lines } = await runEngine({
      rows: rowsOn("ab", 1),
      seed: { prompt: "top\nfor none\nend" },
      limits: { maxIterations: 2 },
      parts: { proposalsInFlight: 2 },
      score: (text, row) => Number(text.split(/\s/).includes(topicOf(row))),
      revise: async () => (await turns(20), texts.shift()!),
      reconcile: (...sides) => (asked.push(sides), "top\nfor a and b\nend"),
    });
    assert.deepEqual(asked, [["top\nfor a\nend", "top\nfor b\nend"]]);
    assert.deepEqual(lines, ["top", "for a and b", "end"]);
  });

  it("prunes an added line that has become idle, and never the user's own", async () => {
    let count = 0;
    const { lines, state } = await runEngine({
      rows: rowsOn("abz", 1),
      seed: { prompt: "mine, and idle" },
      limits: { maxIterations: 16 },
      score: (text, row) =>
        Number(topicOf(row) !== "z" && text.includes("know both")) || knowsTopic(text, row),
      revise: ({ parent }) => `${parent.prompt}\n${["know a", "know both"][count++] ?? `nothing ${count}`}`,
    });
    assert.deepEqual(lines, ["mine, and idle", "know both"]);
    assert.equal(state.candidates.find(({ id }) => id === state.leaderId)?.origin, "prune");
  });

  for (const [breaks, leads] of [
    [2, false],
    [1, true],
  ] as const) {
    it(`a candidate that breaks a must-pass row ${breaks} times ${leads ? "may lead" : "is barred"}`, async () => {
      const mustPass = rowsOn("m", 1, "must");
      let left: number = breaks;
      const { leader, state } = await runEngine({
        rows: rowsOn("a", 5),
        mustPass,
        limits: { maxIterations: 1 },
        score: (text, row) =>
          row === mustPass[0] ? Number(text === "seed" || left-- <= 0) : knowsTopic(text, row),
      });
      assert.equal(leader.id, leads ? "c1" : "c0");
      assert.equal(/barred/.test(state.iterations[0].reason!), !leads);
    });
  }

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
    for (const [rowId, { total, scored }] of state.candidates[0].cells)
      assert.equal(`row${total / scored}`, rowId);
  });

  it("folds its events into the same state again", async () => {
    const { events, state } = await runEngine(generalizing);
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
      seed: fc.nat(1000),
    });
    await holdsOfMany(
      cases,
      async ({ maxCalls, maxCost, concurrency, strategy, seed }) => {
        let calls = 0;
        const { state, ending } = await runEngine({
          concurrency,
          strategy,
          random: seededRandom(seed),
          limits: { maxCalls, maxCost: maxCost / 1000 },
          rows: rowsOn("abcdefghij", 10),
          sealed: generalizing.sealed,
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
