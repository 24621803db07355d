import assert from "node:assert/strict";
import type { RunEvent, Setup, Verdict } from "../../../src/record/events";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE } from "../../../src/record/state";
import { resultForAgent } from "../../../src/reports/agentText";
import { comparison } from "../../../src/reports/panel/comparison";
import { iterationViews } from "../../../src/reports/panel/iterationViews";
import { runView } from "../../../src/reports/panel/runView";
import { testFaults } from "../../../src/reports/testFaults";
import { cellLook } from "../../../src/webview/cells";
import { candidate, HEADER, judged, ROWS, SEARCH, SETUP, stateOf, viewOf } from "../../support/smallRun";

describe("the panel's data", () => {
  it("keeps failed and unscored cells apart from zeros", () => {
    const { lines, range } = viewOf(SEARCH).heatmap;
    assert.deepEqual([...lines[2].scores], [0, -Infinity, NaN, 1]);
    assert.deepEqual(
      [...lines[2].scores, 0.5].map((score) => cellLook(score, range).text),
      ["wrong", "error", "not run", "right", "0.5"],
    );
  });

  it("says what each candidate of the frontier is best at", () => {
    assert.deepEqual(viewOf(SEARCH).strengths, [
      { candidateId: "c1", text: "Best in the search. Beats the others on 2 examples, such as “row a”." },
      {
        candidateId: "c0",
        text: "Shortest. Lowest latency. Beats the others on 1 example: “row c”.",
      },
    ]);
  });

  it("claims no win on a row that a candidate has not run, or that no other has", () => {
    const { strengths } = viewOf([
      ...SEARCH.slice(0, 6),
      ...candidate("c0", "seed", [0, 1]),
      ...candidate("c1", "text", [1, 0, 1]),
    ]);
    assert.match(strengths.find(({ candidateId }) => candidateId === "c1")!.text, /on 1 example: “row a”/);
  });

  it("labels a row by the task's input column", () => {
    const { rows } = stateOf([
      { type: "started", setup: { ...SETUP, columns: { input: "question", expected: "answer" } } },
      { type: "rowUsed", row: { id: "a", value: { id: "17", Question: "Why?", answer: "So." } } },
    ]);
    assert.equal(rows[0].label, "Why?");
  });

  it("leads an iteration to the candidate that was kept, and not to the child that was merged into it", () => {
    const made = (id: string, origin: "reflection" | "merge"): RunEvent => ({
      type: "proposed",
      iteration: 1,
      candidate: { id, origin, components: { prompt: id }, parents: ["c0"] },
    });
    const state = stateOf([
      ...SEARCH.slice(0, 14),
      made("c1", "reflection"),
      made("c2", "merge"),
      { type: "admitted", candidateId: "c2" },
    ]);
    assert.equal(iterationViews(state, 1, 1, true)[0].resultId, "c2");
  });

  it("names an iteration by what became of its candidate, whatever the journal calls it", () => {
    const outcomeOf = (events: RunEvent[], result: "kept" | "rejected") => {
      const ended = { type: "iterationEnded", iteration: 1, result, reason: "c1 did not beat c0." } as const;
      const [view] = iterationViews(stateOf([...SEARCH.slice(0, 14), ...events, ended]), 1, 1, false);
      assert.equal(view.reason, "Version 1 did not beat your prompt.");
      return view.result;
    };
    const made = candidate("c1", "text", [1, 1, 0, 1]);
    assert.deepEqual(
      [
        outcomeOf([...made, { type: "led", candidateId: "c1" }], "rejected"),
        outcomeOf(made, "kept"),
        outcomeOf(made.slice(0, -1), "rejected"),
      ],
      ["Took the lead", "Did not take the lead", "Dropped"],
    );
  });

  it("compares the repeats of a row that differed, and not the latest, which may be alike", async () => {
    const again = (candidateId: string, score: number, output: string): RunEvent => ({
      type: "evaluated",
      iteration: 1,
      candidateId,
      rowId: "d",
      outcome: { status: "scored", score, output, diagnostics: {} },
    });
    const events = [...SEARCH, again("c1", 0, "a slip"), again("c1", 1, "by c0")];
    const { rows } = await comparison(stateOf(events), ["c0", "c1"], 9, async (at) => events[at]);
    const { sides } = rows.find(({ id }) => id === "d")!;
    assert.deepEqual(
      sides.map(({ isBetter, fields }) => [isBetter, fields[0][1]]),
      [
        [true, "by c0"],
        [false, "a slip"],
      ],
    );
  });

  it("says first that a run was cut short, and offers no sealed row before the verdict", () => {
    const { summary, candidates } = viewOf([
      ...SEARCH.slice(0, 15),
      {
        type: "tested",
        candidateId: "c0",
        row: { id: "z", value: "sealed" },
        outcome: { status: "scored", score: 1, diagnostics: {} },
      },
    ]);
    assert.deepEqual(
      [summary.headline, summary.canReveal, candidates[1].score],
      ["It was interrupted, and can be resumed.", false, "unfinished"],
    );
  });

  it("spreads the heatmap over the scores seen, where no range is declared", () => {
    const events = [SEARCH[1], ...candidate("c0", "seed", [1000, 1000.25])];
    const { range } = viewOf([{ type: "started", setup: { ...SETUP, range: undefined } }, ...events]).heatmap;
    assert.deepEqual(cellLook(1000.25, range), { kind: "scored", level: 1, text: "1000.25" });
    assert.equal(cellLook(1000, range).level, 0);
  });

  it("plots the leader's score against the calls made, over the seed's noise", () => {
    const { unit, total, leads, band } = viewOf(SEARCH).progress;
    assert.deepEqual([unit, total], ["evaluator calls", 11]);
    assert.deepEqual(leads, [
      { spent: 4, score: 0.5 },
      { spent: 8, score: 0.75 },
    ]);
    assert.deepEqual(
      band!.map((end) => end.toFixed(4)),
      ["0.3355", "0.6645"],
    );
  });

  describe("tells the budget left, and the time", () => {
    // The seed's four calls take 40 s. Then one iteration, with its seven calls, takes seven minutes.
    const leftWith = (limits: Setup["limits"], verdictCalls: number) => {
      const first = SEARCH.findIndex(({ type }) => type === "iterationStarted");
      const state = SEARCH.with(0, { type: "started", setup: { ...SETUP, limits } })
        .with(1, { type: "planned", validationRowIds: ROWS, verdictCalls })
        .reduce(
          (state, event, at) => reduce(state, { at: at === 0 ? 0 : at <= first ? 40_000 : 460_000, event }),
          EMPTY_STATE,
        );
      return runView("run", HEADER, state, "here").summary.budget!.left;
    };

    it("at a minute for a call of the search, and ten seconds for one of the verdict", () => {
      assert.equal(leftWith({ maxCalls: 48 }, 12), "Left: 37 of 48 calls, about 27 min");
      assert.equal(leftWith({ maxCalls: 47 }, 36), "Left: 36 of 47 calls, about 6 min");
    });

    it("up to the nearest limit", () => {
      assert.match(leftWith({ maxCalls: 9999, maxMinutes: 10 }, 16), /about 5 min$/);
      assert.match(leftWith({ maxCalls: 99, maxIterations: 3 }, 12), /about 16 min$/);
    });
  });

  it("gives a speed's noise only for the seed, on which it was measured", () => {
    const events = SEARCH.with(0, { type: "started", setup: { ...SETUP, range: undefined, isSpeed: true } });
    const [seed, child] = viewOf(events).candidates;
    assert.deepEqual([seed.score, child.score], ["0.5× ±0.1", "0.75×"]);
  });

  it("advises a review only of a finalist that led on fresh calls", () => {
    const adviceOn = (verdict: Partial<Verdict>) => {
      const { review, next } = viewOf(judged(verdict)).summary;
      return [review!.isAdvised, next];
    };
    assert.deepEqual(adviceOn({ status: "confirmed", gain: 0.5, interval: [0.2, 0.8] }), [true, undefined]);
    assert.deepEqual(adviceOn({ gain: -0.1, interval: [-0.4, 0.2] }), [false, "Keep your prompt."]);
  });

  it("draws no interval that comes from the search's own rows", () => {
    const verdict = { gain: 0.5, interval: [0.2, 0.8] as [number, number] };
    assert.equal(viewOf(judged(verdict)).summary.gain!.labels.low, "+20");
    assert.equal(viewOf(judged({ ...verdict, basis: "too-few" })).summary.gain, undefined);
  });

  it("compares two candidates where they differ, the broken rows first", async () => {
    const compare = (id: string) => comparison(stateOf(SEARCH), ["c0", id], 2, async (at) => SEARCH[at]);
    const { sentence, total, rows } = await compare("c1");
    assert.equal(sentence, "Of 4 examples, version 1 is better on 2 and worse on 1.");
    assert.equal(total, 3);
    assert.deepEqual(
      rows.map(({ place, sides }) => [
        place,
        sides.find(({ isBetter }) => isBetter)!.name,
        sides[1].fields[0][1],
      ]),
      [
        ["rows.csv, line 4", "your prompt", "by c1"],
        ["rows.csv, line 2", "version 1", "by c1"],
      ],
    );
    assert.deepEqual((await compare("c2")).rows[0].sides[1].fields, [["failed", "It crashed."]]);
  });
});

describe("a run's result for an agent", () => {
  it("leaves out an error, which may quote a sealed row", () => {
    const ending = { status: "failed", stopReason: "error", error: "Refused: a sealed row" } as const;
    const text = resultForAgent(HEADER, stateOf([...SEARCH, { type: "ended", ending }]), false);
    assert.match(text, /The run did not finish/);
    assert.doesNotMatch(text, /Refused/);
  });
});

describe("a staged result's summary", () => {
  const state = stateOf(judged({ status: "confirmed", gain: 0.5, interval: [0.2, 0.8] }));
  const summaryOf = (standing: Parameters<typeof runView>[4]) =>
    runView("run", { ...HEADER, staged: true }, state, "ended", standing).summary;

  it("claims no gain once it is stale", () => {
    const { headline, tone, gain, answers } = summaryOf({ status: "stale", cause: "a.csv has changed" });
    assert.deepEqual(
      [headline, tone, gain, answers],
      ["Stale: a.csv has changed.", "open", undefined, undefined],
    );
  });

  it("says whether it has been applied", () => {
    assert.match(summaryOf({ status: "waiting" }).notes[0], /Nothing has been applied/);
    assert.match(summaryOf({ status: "accepted" }).notes[0], /It has been accepted/);
  });
});

describe("a row that every later candidate fails", () => {
  const faultsWith = (seedScore: number | undefined, ...more: RunEvent[]) =>
    testFaults(
      stateOf([
        ...SEARCH.slice(0, 2 + ROWS.length),
        ...candidate("c0", "seed", [seedScore, 0, 1, 1]),
        ...["c1", "c2", "c3", "c4"].flatMap((id) => candidate(id, id, [0, 1, 1, 1])),
        { type: "led", candidateId: "c1" },
        ...more,
      ]),
    ).join();

  it("puts its label in doubt only if the seed fails it too", () => {
    assert.match(faultsWith(0), /^Every version that was tried fails the same 1 example \(rows\.csv:2\)\.$/);
    assert.equal(faultsWith(1), "");
  });

  it("is otherwise laid at the winner's door", () => {
    assert.match(
      faultsWith(undefined),
      /^Version 1 fails 1 example \(rows\.csv:2\) that your prompt was never run on/,
    );
    const outcome = { status: "scored", score: 1, diagnostics: {} } as const;
    assert.equal(
      faultsWith(undefined, { type: "tested", candidateId: "c0", row: { id: "a", value: null }, outcome }),
      "Version 1 breaks 1 example (rows.csv:2) that your prompt passes.",
    );
  });
});
