import assert from "node:assert/strict";
import { Crashes } from "../../../src/ledger/crashes";
import type { Components, Outcome } from "../../../src/record/events";
import type { Row } from "../../../src/record/row";
import {
  GENERALIZING,
  knowsTopic,
  learnOne,
  rowsOn,
  runEngine,
  topicOf,
  type Script,
} from "../../support/engine";

const SEED = { unused1: "u1", fine: "f", unused2: "u2", faulty: "x", unused3: "u3" };
const changedIn = (components: Components) =>
  Object.keys(SEED).filter((name) => components[name] !== SEED[name]);
const scoring =
  (sentOn?: (row: Row) => string[]): Script["score"] =>
  (_, row, components) => ({
    status: "scored",
    score: knowsTopic(components.faulty, row),
    diagnostics: {},
    sent: sentOn?.(row),
  });

describe("five components, of which one is faulty", () => {
  it("those that are never sent are named before the search, and left alone", async () => {
    const { revisions, events, leader } = await runEngine({
      ...GENERALIZING,
      seed: SEED,
      score: scoring(() => ["fine", "faulty"]),
    });
    assert.deepEqual(new Set(revisions.map(({ component }) => component)), new Set(["fine", "faulty"]));
    const named = events.findIndex(
      (event) => event.type === "warned" && /never sent "unused1", "unused2", "unused3"/.test(event.message),
    );
    assert.ok(named >= 0 && named < events.findIndex(({ type }) => type === "iterationStarted"));
    assert.deepEqual(changedIn(leader.components), ["faulty"]);
  });

  it("one that only the passing rows send is not rewritten", async () => {
    const { revisions } = await runEngine({
      ...GENERALIZING,
      seed: { ...SEED, faulty: "know a" },
      score: scoring((row) => [topicOf(row) === "a" ? "fine" : "faulty"]),
    });
    assert.deepEqual(new Set(revisions.map(({ component }) => component)), new Set(["faulty"]));
  });

  it("changes that rode along are taken back before the verdict, within a budget that the search uses up", async () => {
    const rows = { rows: rowsOn("abcdefghijkl", 4), sealed: rowsOn("abcdefghijkl", 2, "sealed") };
    const { leader, state } = await runEngine({
      ...rows,
      limits: { maxCalls: 400 },
      seed: SEED,
      parts: { components: "together" },
      score: scoring(),
    });
    assert.deepEqual(
      [state.ending?.stopReason, leader.origin, changedIn(leader.components)],
      ["budget", "restored", ["faulty"]],
    );
    assert.ok(
      state.tests!.some(({ candidateId }) => candidateId === leader.id) && state.usage.evaluatorCalls <= 400,
    );
  });

  it("two changes that each help are both kept", async () => {
    const { leader } = await runEngine({
      ...GENERALIZING,
      seed: SEED,
      parts: { components: "together" },
      score: (_, row, components) =>
        knowsTopic(components["ab".includes(topicOf(row)) ? "fine" : "faulty"], row),
    });
    assert.deepEqual(changedIn(leader.components), ["fine", "faulty"]);
  });

  it("cuts that score the same all stay, where the goal is a shorter text", async () => {
    const { leader } = await runEngine({
      ...GENERALIZING,
      aim: { goal: "shorter" },
      seed: { one: "x".repeat(400), two: "y".repeat(400) },
      limits: { maxCalls: 900, maxIterations: 1 },
      parts: { components: "together" },
      score: () => 1,
      revise: ({ parent, component }) => parent[component].slice(0, 100),
    });
    assert.deepEqual(
      Object.values(leader.components).map(({ length }) => length),
      [100, 100],
    );
  });

  it("a change stays where a must-pass row or the validator needs it", async () => {
    const [needs] = rowsOn("z", 1, "must");
    const task: Script = { ...GENERALIZING, seed: SEED, parts: { components: "together" }, revise: learnOne };
    const guarded = await runEngine({
      ...task,
      score: scoring(),
      guard: async ({ fine, faulty }) => (faulty !== "x" && fine === "f" ? "They go together." : undefined),
    });
    const barred = await runEngine({
      ...task,
      mustPass: [needs],
      score: (_, row, { fine, faulty }) => (row === needs ? Number(fine !== "f") : knowsTopic(faulty, row)),
    });
    for (const { leader } of [guarded, barred])
      assert.deepEqual(changedIn(leader.components), ["fine", "faulty"]);
  });
});

describe("a program's crashes", () => {
  const [worked, crashed] = [false, true].map((one): Outcome => ({
    status: "scored",
    score: 0,
    diagnostics: {},
    crashed: one,
  }));
  const after = (outcomes: Outcome[]) => {
    const crashes = new Crashes();
    crashes.hear({ type: "rowUsed", row: { id: "row", value: "" } });
    for (const outcome of outcomes)
      crashes.hear({ type: "evaluated", iteration: 0, candidateId: "c0", rowId: "row", outcome });
    return crashes;
  };

  it("count as zero in the verdict, on either side or on both", async () => {
    const hangs = { status: "failed", error: "It hung.", diagnostics: {}, crashed: true } as const;
    const { state } = await runEngine({
      ...GENERALIZING,
      range: null,
      seed: { prompt: "know a\nknow b" },
      limits: { maxIterations: 1 },
      revise: ({ parent }) => `${parent.prompt}\nknow c`,
      score: (text, row) => knowsTopic(text, row) || hangs,
    });
    assert.deepEqual([state.verdict?.gain, state.verdict?.rows, state.verdict?.leftOut], [0.25, 20, 0]);
  });

  it("are its own where the call that worked still does, if only on a second try", async () => {
    const tries = [crashed, worked];
    assert.equal(await after(Array(25).fill(worked)).check(async () => tries.shift()!), undefined);
    assert.deepEqual(tries, []);
  });

  it("are looked into only where its record makes them unlikely", async () => {
    const flaky = Array.from({ length: 20 }, (_, at) => (at % 2 ? worked : crashed));
    assert.equal(await after([...flaky, crashed]).check(() => assert.fail("It was run again.")), undefined);
    assert.equal(await after([...flaky, ...Array(4).fill(crashed)]).check(async () => crashed), crashed);
  });
});
