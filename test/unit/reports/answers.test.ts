import assert from "node:assert/strict";
import type { RunEvent, Verdict } from "../../../src/record/events";
import { runView } from "../../../src/reports/panel/runView";
import type { Presence } from "../../../src/reports/panel/summaryView";
import { HEADER, judged, SEARCH, SETUP, stateOf, viewOf } from "../../support/smallRun";

const WIN: Partial<Verdict> = {
  status: "confirmed",
  gain: 0.625,
  scores: [0.25, 0.875],
  interval: [0.3, 0.9],
  fixed: 5,
};
const answersOf = (events: RunEvent[]) => viewOf(events).summary.answers!;

describe("the top of the panel", () => {
  it("gives both scores of the test, one gain and one count", () => {
    const { answers, headline, notes } = viewOf(judged(WIN)).summary;
    assert.deepEqual(answers!.scores, [
      { figure: "25%", name: "your prompt" },
      { figure: "87.5%", name: "version 1" },
    ]);
    assert.equal(answers!.measured, "+63 points on 8 examples kept aside: 5 fixed, 0 broken.");
    assert.equal(answers!.trust.short, "Yes, it is better.");
    assert.doesNotMatch([headline, answers!.trust.more, ...notes].join(), /\d/);
  });

  it("says why fewer examples were tested than were kept aside", () => {
    assert.match(
      answersOf(judged({ ...WIN, rows: 6 })).measured,
      /on 6 examples.*share of the calls.*the other 2/,
    );
  });

  it("says yes to nothing but a verdict that shows its goal", () => {
    const paused: RunEvent = { type: "ended", ending: { status: "stopped", stopReason: "paused" } };
    const open = { ...WIN, status: "unconfirmed" } as const;
    const runs = [
      [...SEARCH, paused],
      judged(open),
      judged({ ...open, basis: "too-few" }),
      judged({ ...open, obstacle: "failures", leftOut: 4 }),
      judged({ obstacle: "budget" }),
      judged({ ...WIN, status: "worse" }),
      judged({ status: "no-change" }),
    ];
    assert.deepEqual(
      runs.map((events) => answersOf(events).trust.short),
      ["Not yet.", ...Array(4).fill("Can't tell."), "It is worse.", "There is no change to test."],
    );
  });

  it("gives the search's own scores as such until there is a test", () => {
    const { scores, measured } = answersOf(SEARCH);
    assert.deepEqual(
      [...scores.map(({ figure }) => figure), measured],
      ["50%", "75%", "On 4 examples that the search uses."],
    );
  });

  it("names both models of a move", () => {
    const setup = { ...SETUP, move: { from: "large", to: "small" } };
    const { summary, scoreNote } = viewOf(judged(WIN).with(0, { type: "started", setup }));
    const { scores } = summary.answers!;
    assert.match(scoreNote, /They were measured on small\./);
    assert.deepEqual(
      scores.map(({ name }) => name),
      ["your prompt on large", "version 1 on small"],
    );
  });

  it("never gives an unknown cost as zero", () => {
    const costWith = (...costs: (number | null)[]) =>
      answersOf([
        ...SEARCH,
        ...costs.map((cost): RunEvent => ({ type: "spent", role: "task", spend: { cost } })),
      ]).cost!;
    assert.deepEqual(costWith(0.5), {
      short: "$0.50",
      more: "11 calls to score prompts (1 failed) and 0 to rewrite them, in 60 s.",
    });
    assert.deepEqual([costWith(null).short, costWith(0.5, null).short], ["Cost unknown", "At least $0.50"]);
  });

  it("takes a call in flight for lost only once the run is no longer going on", () => {
    const state = stateOf([...SEARCH, { type: "sent", role: "task", likely: 0.1, most: 0.2, calls: 11 }]);
    const costWhile = (presence: Presence) =>
      runView("run", HEADER, state, presence).summary.answers!.cost!.short;
    assert.deepEqual([costWhile("here"), costWhile("ended")], ["$0.00", "Cost unknown"]);
  });

  it("names both sides of a verdict that recorded only its gain", () => {
    assert.match(
      answersOf(judged({ ...WIN, scores: undefined })).measured,
      /^Version 1 against your prompt: \+63/,
    );
  });

  it("drops the warning that little can be proved, once the test has spoken", () => {
    const weak: RunEvent = { type: "underpowered", lacks: "rows", message: "Too few." };
    assert.deepEqual(viewOf([...SEARCH, weak]).summary.warnings, ["Too few."]);
    assert.deepEqual(viewOf([weak, ...judged(WIN)]).summary.warnings, []);
  });
});
