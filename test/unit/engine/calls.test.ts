import assert from "node:assert/strict";
import { callsIn, GENERALIZING, knowsTopic, rowsOn, runEngine, topicOf, turns } from "../../support/engine";

describe("a search's calls", () => {
  it("never run a text on a row twice, but for the seed's noise", async () => {
    const { events, state } = await runEngine(GENERALIZING);
    const later = callsIn(events).filter(({ iteration }) => iteration > 0);
    assert.ok(state.iterations.length >= 4);
    assert.equal(new Set(later.map(({ candidateId, rowId }) => candidateId + rowId)).size, later.length);
  });

  it("stop at a quarter of the rows for a clear loser", async () => {
    const { state } = await runEngine({
      ...GENERALIZING,
      rows: rowsOn("aaab", 20),
      seed: { prompt: "know a" },
      limits: { maxIterations: 1, maxCalls: 900 },
      revise: () => "know nothing",
    });
    assert.equal(state.candidates[1].cells.size, 10);
    assert.equal(state.iterations[0].reason, "c1 was clearly behind c0 after 10 of 40 rows.");
  });

  it("find failures to show where they are rare, and show some successes too", async () => {
    const { revisions } = await runEngine({
      ...GENERALIZING,
      rows: rowsOn("aaaaaaab", 10),
      seed: { prompt: "know a" },
      limits: { maxIterations: 1, maxCalls: 900 },
    });
    const [{ traces, others = [] }] = revisions;
    assert.deepEqual([topicOf(traces[0].row), topicOf(traces.at(-1)!.row)], ["b", "a"]);
    assert.deepEqual([traces.length, others.length], [16, 24]);
  });

  it("go first to the rows that other candidates failed", async () => {
    const { events, revisions } = await runEngine({
      ...GENERALIZING,
      rows: rowsOn("abcd", 20),
      seed: { prompt: "know a\nknow b" },
      parts: { selector: "current-best" },
    });
    const failed = revisions[0].traces.filter(({ row }) => !knowsTopic("know a\nknow b", row));
    const second = callsIn(events).filter(
      ({ iteration, candidateId }) => iteration === 2 && candidateId === "c1",
    );
    assert.ok(failed.length >= 4);
    assert.deepEqual(
      failed.filter(({ row }) => !second.some(({ rowId }) => rowId === row.id)),
      [],
    );
  });

  it("go on to new rows where scores are graded, so that every row falls short", async () => {
    const { revisions } = await runEngine({
      ...GENERALIZING,
      rows: rowsOn("a", 200),
      limits: { maxIterations: 6, maxCalls: 900 },
      score: (text) => text.split("\n").length / 10,
    });
    const shown = revisions.map(({ traces }) => traces.map(({ row }) => row.id));
    assert.deepEqual(
      shown.map((ids, at) => ids.filter((id) => !shown.slice(0, at).flat().includes(id)).length),
      [8, 8, 8, 8, 8, 8],
    );
  });

  it("skip the rows whose answers the parent holds, once it has a failure to show", async () => {
    const rows = rowsOn("a", 48);
    const held = rows.slice(24, 40).map(({ id }) => id);
    const runHeld = async (failing: string[]) => {
      const { events } = await runEngine({
        ...GENERALIZING,
        rows,
        limits: { maxIterations: 1, maxCalls: 900 },
        score: (text, { id }) => Number(text !== "seed" && !failing.includes(id)),
        withExamples: (parent) => ({ prompt: `${parent.prompt}\nexamples` }),
        quotesIn: () => held.map((rowId) => ({ rowId, line: "examples" })),
      });
      return callsIn(events).filter(({ rowId }) => held.includes(rowId)).length;
    };
    assert.equal(await runHeld(["row0", "row47"]), 0);
    assert.equal(await runHeld(["row0"]), held.length);
  });

  it("pay for examples and three proposals on 120 rows and a budget of 300, with few left over", async () => {
    for (let run = 0; run < 10; run++) {
      let count = 0;
      const { state } = await runEngine({
        rows: rowsOn("a", 84),
        sealed: rowsOn("a", 36, "sealed"),
        limits: { maxCalls: 300 },
        randomSeed: run,
        // Each text is a little better than the last, so each is scored in full and becomes the parent.
        score: (text, { line }) => Number(line! % 42 < 20 + 4 * (Number(text) || 0)),
        withExamples: () => (count === 0 ? { prompt: String(++count) } : undefined),
        revise: () => String(++count),
      });
      assert.equal(state.usage.reflections, 3);
      assert.ok(state.usage.evaluatorCalls > 290, String(state.usage.evaluatorCalls));
    }
  });

  it("are fewer than the reference needs for the same result", async () => {
    const calls = async (strategy) => {
      const script = { ...GENERALIZING, rows: rowsOn("abcd", 50), strategy, limits: { maxCalls: 1200 } };
      const { events } = await runEngine(script);
      return callsIn(
        events.slice(
          0,
          events.findLastIndex(({ type }) => type === "led"),
        ),
      ).length;
    };
    assert.ok((await calls("default")) < (await calls("reference")) * 0.6);
  });

  for (const [maxCalls, expected] of [
    [300, 1],
    [2000, 3],
  ])
    it(`have ${expected} proposals in flight on a budget of ${maxCalls}`, async () => {
      let [open, most, count] = [0, 0, 0];
      await runEngine({
        ...GENERALIZING,
        rows: rowsOn("ab", 40),
        concurrency: 16,
        limits: { maxCalls },
        revise: async ({ parent }) => {
          most = Math.max(most, ++open);
          await turns(100);
          open--;
          return `${parent.prompt}\nidle ${count++}`;
        },
      });
      assert.equal(most, expected);
    });

  it("are not held back for repeats of the verdict, once there is found to be no noise", async () => {
    const script = { ...GENERALIZING, sealed: rowsOn("abcd", 3, "sealed") };
    let calls = 0;
    const noisy = await runEngine({
      ...script,
      score: (text, row) => 0.9 * knowsTopic(text, row) + 0.01 * (calls++ % 7),
    });
    assert.deepEqual([(await runEngine(script)).state.verdictCalls, noisy.state.verdictCalls], [24, 48]);
  });

  it("cover every sealed group before any twice, and warn where the groups are too few", async () => {
    const sealed = rowsOn("abcd", 50, "sealed").map((row) => ({
      ...row,
      unit: `group ${Math.max(row.line!, 196)}`,
    }));
    const { state, events } = await runEngine({ ...GENERALIZING, sealed });
    assert.deepEqual([state.verdict!.rows, state.verdict!.grouped], [4, true]);
    assert.match(
      events.find((event) => event.type === "underpowered")!.message,
      /5 groups of examples .* can use 4\./,
    );
  });

  it("don't call a seed perfect on the few rows that they could pay for", async () => {
    const { ending } = await runEngine({ ...GENERALIZING, limits: { maxCalls: 30 }, score: () => 1 });
    assert.equal(ending.stopReason, "budget");
  });

  it("toss a coin for each pair of the verdict, though the seed is steady", async () => {
    const { state } = await runEngine(GENERALIZING);
    const pairs = Array.from({ length: 20 }, (_, at) => state.tests!.slice(2 * at, 2 * at + 2));
    for (const [first, second] of pairs)
      assert.deepEqual(
        [first.rowId, first.candidateId === "c0"],
        [second.rowId, second.candidateId !== "c0"],
      );
    assert.equal(new Set(pairs.map(([first]) => first.candidateId)).size, 2);
  });
});
