import assert from "node:assert/strict";
import type { Controls } from "../../../src/ledger/controls";
import { Past } from "../../../src/ledger/past";
import { NoCredit, Outage } from "../../../src/problem";
import type { TimedEvent } from "../../../src/record/events";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE, type RunState } from "../../../src/record/state";
import { uniform } from "../../bench/arena/chance";
import { knowsTopic, learnOne, rowsOn, runEngine, topicOf, turns, type Script } from "../../support/engine";

const TASK: Script = {
  rows: rowsOn("abcdefghijkl", 4),
  sealed: rowsOn("abcdef", 2, "sealed"),
  limits: { maxCalls: 220 },
  withExamples: (parent, rows) => ({ prompt: `${parent.prompt}\nknow ${topicOf(rows[0].row)}` }),
  score: (text, row) => Number(uniform(text, row.id) < (knowsTopic(text, row) ? 0.9 : 0.2)),
  revise: (revision) =>
    `${learnOne(revision)}\nnote ${Math.floor(9 * uniform(JSON.stringify(revision.parent)))}`,
};

/** Runs a script, and keeps what a crash at any moment would have left on disk. */
async function recorded(script: Script, earlier: TimedEvent[] = []) {
  const journal = [...earlier];
  const past = earlier.length > 0 ? new Past(folded(earlier)) : undefined;
  earlier.forEach((event, position) => past!.add(event, position));
  const paid = { calls: 0, reflections: 0 };
  const run = await runEngine({
    ...script,
    past,
    score: (...call) => (paid.calls++, script.score!(...call)),
    revise: (revision) => (paid.reflections++, script.revise!(revision)),
    onEvent: (event) => void journal.push(event),
  });
  const resumeAt = (cut: number, more: Script = {}) =>
    recorded({ ...script, ...more }, journal.slice(0, cut));
  return { ...run, journal, paid, resumeAt };
}

const folded = (events: TimedEvent[]) =>
  events.reduce((state, event) => reduce(state, event, true), EMPTY_STATE);
const cutsOf = ({ length }: unknown[], step: number) =>
  Array.from({ length: Math.floor((length - 2) / step) }, (_, n) => 1 + n * step);
const gist = ({ candidates, iterations, leaderId, verdict, usage }: RunState) => ({
  leaderId,
  verdict,
  calls: usage.evaluatorCalls,
  reflections: usage.reflections,
  candidates: candidates.map(({ id, components, admitted, cells }) => [
    id,
    components,
    admitted,
    [...cells].map(([row, { total, scored }]) => [row, total, scored]),
  ]),
  iterations: iterations.map(({ parentId, rowIds, reason }) => [parentId, rowIds, reason]),
});

describe("a resumed run", function () {
  this.timeout(60_000);

  for (const strategy of ["default", "reference"] as const) {
    it(`of the ${strategy} strategy ends exactly as it would have, wherever it was cut, and pays for nothing twice`, async () => {
      const whole = await recorded({
        ...TASK,
        strategy,
        limits: { maxCalls: strategy === "default" ? 300 : 400 },
      });
      assert.ok(whole.state.verdict && whole.state.iterations.length > 3);
      for (const cut of cutsOf(whole.journal, 11)) {
        const { usage } = folded(whole.journal.slice(0, cut));
        const { state, paid, journal, ending } = await whole.resumeAt(cut);
        assert.deepEqual([gist(state), ending], [gist(whole.state), whole.ending], `cut at ${cut}`);
        assert.deepEqual(paid, {
          calls: whole.paid.calls - usage.evaluatorCalls,
          reflections: whole.paid.reflections - usage.reflections,
        });
        assert.deepEqual(folded(journal), state);
      }
    });
  }

  it("with proposals in flight keeps every result and its limit", async () => {
    const later = async <T>(value: T, count: number) => (await turns(count), value);
    const whole = await recorded({
      ...TASK,
      concurrency: 8,
      parts: { proposalsInFlight: 3 },
      score: (...call) => later(TASK.score!(...call) as number, 3 * uniform(call[1].id)),
      revise: (revision) => later(TASK.revise!(revision) as string, 5),
    });
    for (const cut of cutsOf(whole.journal, 17)) {
      const { usage } = folded(whole.journal.slice(0, cut));
      const { state, paid, journal, ending, error } = await whole.resumeAt(cut);
      assert.equal(ending.status, "finished", `cut at ${cut}: ${error}`);
      assert.ok(state.usage.evaluatorCalls <= 220 && state.iterations.every(({ result }) => result));
      assert.equal(state.usage.evaluatorCalls, usage.evaluatorCalls + paid.calls);
      const asked = journal.flatMap(({ event }) =>
        event.type === "reflected" ? `${event.iteration} ${event.subject}` : [],
      );
      assert.equal(new Set(asked).size, asked.length, `cut at ${cut}`);
      assert.deepEqual(folded(journal), state);
    }
  });

  it("goes on from a finished one with more budget, and its verdict is the next try", async () => {
    let tries = 0;
    const history = {
      count: 0,
      uses: () => tries,
      earlier: () => undefined,
      begin: () => ++tries,
      record: () => undefined,
    };
    const first = await recorded({ ...TASK, history });
    const { state } = await first.resumeAt(first.journal.length, { newLimits: { maxCalls: 500 } });
    assert.notEqual(state.leaderId, first.state.leaderId);
    assert.ok(state.iterations.length > first.state.iterations.length && state.usage.evaluatorCalls <= 500);
    assert.deepEqual([first.state.verdict!.attempt, state.verdict!.attempt], [1, 2]);
  });

  const leaders = [
    ["gives the lead back to the seed", "better", 0, undefined],
    ["gives the lead back to the seed", "shorter", 0, undefined],
    ["keeps a confirmed leader", "better", 1, "c1"],
  ] as const;
  for (const [does, goal, onSealed, expected] of leaders)
    it(`${does} where more budget adds rows that the ${goal} text fails`, async () => {
      const first = await recorded({
        rows: rowsOn("a", 80),
        sealed: rowsOn("s", 12, "sealed"),
        aim: { goal },
        limits: { maxCalls: 80, maxIterations: 1 },
        score: (text, row) =>
          topicOf(row) === "s"
            ? Number(text !== "seed") * onSealed
            : Number(text === "seed" ? row.line! % 40 > 1 : row.line! < 12),
        revise: () => "new",
      });
      assert.equal(first.state.leaderId, "c1");
      const { state } = await first.resumeAt(first.journal.length, {
        newLimits: { maxCalls: 500, maxIterations: 1 },
      });
      assert.deepEqual([state.validationRowIds.length, state.leaderId], [40, expected]);
    });

  it("keeps its verdict while the finalist is the same, and finishes a test that was begun", async () => {
    const whole = await recorded(TASK);
    const inTest = whole.journal.findLastIndex(({ event }) => event.type === "tested") - 6;
    for (const cut of [whole.journal.length, inTest]) {
      const { state } = await whole.resumeAt(cut, { newLimits: { maxCalls: 222 } });
      assert.deepEqual(gist(state), gist(whole.state));
    }
  });

  it("finishes as the same try a test that ran out of money, however often more is given", async () => {
    let tries = 0;
    const history = {
      count: 0,
      uses: () => tries,
      earlier: () => undefined,
      begin: () => ++tries,
      record: () => undefined,
    };
    const costs = { task: 0.001, reflection: 0.001 };
    // Sealed rows turn out far dearer than those that the money was set aside by.
    const score: Script["score"] = (text, row, components) => {
      costs.task = row.id.startsWith("sealed") ? 0.1 : 0.001;
      return TASK.score!(text, row, components);
    };
    const script = { ...TASK, history, costs, score, limits: { maxCost: 0.6, maxIterations: 2 } };
    let run = await recorded(script);
    const obstacles = [run.state.verdict!.obstacle];
    let paid = run.paid.calls;
    for (const maxCost of [1, 9]) {
      run = await run.resumeAt(run.journal.length, { newLimits: { maxCost, maxIterations: 2 } });
      obstacles.push(run.state.verdict!.obstacle);
      paid += run.paid.calls;
      assert.deepEqual([folded(run.journal), run.state.setup!.limits.maxCost], [run.state, maxCost]);
    }
    assert.deepEqual([obstacles, tries], [["budget", "budget", undefined], 1]);
    assert.deepEqual(
      [run.state.tests!.length, run.state.usage.evaluatorCalls],
      [2 * run.state.testStart!.pairs, paid],
    );
  });

  it("pauses where the account runs empty at the verdict's last call", async () => {
    let left = (await recorded(TASK)).paid.calls;
    const score: Script["score"] = (...call) =>
      --left === 0 ? Promise.reject(new NoCredit("Empty.")) : TASK.score!(...call);
    assert.equal((await recorded({ ...TASK, score })).ending.stopReason, "outage");
  });

  for (const at of [5, 90, -10]) {
    it(`loses nothing to an outage at call ${at < 0 ? `${-at} from the end` : at}`, async () => {
      const whole = await recorded(TASK);
      let calls = at < 0 ? -whole.paid.calls : 0;
      const score: Script["score"] = (...call) =>
        ++calls >= at ? Promise.reject(new Outage("No credit.")) : TASK.score!(...call);
      const paused = await recorded({ ...TASK, score });
      assert.deepEqual([paused.ending.stopReason, paused.state.usage.failedCalls], ["outage", 0]);
      assert.deepEqual(gist((await paused.resumeAt(paused.journal.length, TASK)).state), gist(whole.state));
    });
  }
});

describe("a run that is steered", () => {
  const steered = (steer: (controls: Controls) => void, more: Script = {}, at = 30) => {
    let [controls, calls] = [undefined as unknown as Controls, 0];
    const score: Script["score"] = async (text, row) => {
      if (++calls === at) steer(controls);
      await new Promise(setImmediate);
      return knowsTopic(text, row);
    };
    return recorded({ ...TASK, revise: learnOne, ...more, score, onControls: (given) => (controls = given) });
  };

  it("pauses without wasting the calls in flight", async () => {
    const { ending, state, paid, events } = await steered((controls) => controls.pause(), { concurrency: 4 });
    assert.deepEqual(
      [ending.stopReason, events.filter(({ type }) => type === "evaluated").length],
      ["paused", paid.calls],
    );
    assert.ok(paid.calls < 35 && state.usage.evaluatorCalls === paid.calls);
  });

  it("spends an added budget", async () => {
    const { state } = await steered(
      (controls) => controls.steer({ type: "limited", limits: { maxCalls: 150 } }),
      {
        limits: { maxCalls: 80 },
      },
    );
    assert.ok(state.usage.evaluatorCalls > 100 && state.usage.evaluatorCalls <= 150);
  });

  it("shares out anew a budget that was added while it was paused", async () => {
    const paused = await steered((controls) => controls.pause(), { limits: { maxCalls: 60 } }, 20);
    const raise = { at: 0, event: { type: "limited", limits: { maxCalls: 300 } } } as const;
    const { state } = await recorded(TASK, [...paused.journal, raise]);
    assert.ok(state.verdict!.rows > paused.state.verdictCalls! / 2 && state.usage.evaluatorCalls > 100);
  });

  it("shows a hint to every later reflection", async () => {
    const { revisions } = await steered(
      (controls) => controls.steer({ type: "hinted", hint: "Try k." }),
      {},
      100,
    );
    assert.deepEqual([revisions[0].hints, revisions.at(-1)!.hints], [[], ["Try k."]]);
  });

  it("races the user's edit, and takes no steering once the search is over", async () => {
    const prompt = ["seed", ...[..."abcdefghijkl"].map((topic) => `know ${topic}`)].join("\n");
    let kept!: Controls;
    const { state, lines } = await steered((controls) =>
      (kept = controls).steer({ type: "offered", components: { prompt } }),
    );
    assert.deepEqual(
      [state.candidates.filter(({ origin }) => origin === "user").length, new Set(lines).size],
      [1, 13],
    );
    assert.equal(kept.steer({ type: "hinted", hint: "Too late." }), false);
  });
});

describe("a run that opened without examples", () => {
  it("tries them first when it is resumed, and once", async () => {
    const { journal, resumeAt } = await recorded({ ...TASK, withExamples: undefined });
    const cut = journal.findIndex(({ event }) => event.type === "iterationEnded") + 1;
    const { state } = await resumeAt(cut, { withExamples: TASK.withExamples });
    assert.deepEqual(
      state.candidates.slice(0, 4).map(({ origin }) => origin),
      ["seed", "reflection", "examples", "reflection"],
    );
  });
});
