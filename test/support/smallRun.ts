import type { Outcome, RunEvent, Setup, Verdict } from "../../src/record/events";
import { reduce } from "../../src/record/reduce";
import { EMPTY_STATE } from "../../src/record/state";
import { untestedVerdict } from "../../src/record/verdict";
import { runView } from "../../src/reports/panel/runView";

export const HEADER = { targets: {}, reflectionModel: "m", randomSeed: 1, conditions: {}, inputs: [] };
export const ROWS = ["a", "b", "c", "d"];
export const SETUP: Setup = {
  strategy: "reference",
  frontier: "instance",
  basis: "sealed",
  sealedRows: 8,
  mode: "generalize",
  limits: { maxCalls: 48 },
  drafted: [],
  range: [0, 1],
};

/** A score for each of ROWS: null is a failure, and undefined is not run. */
export function candidate(id: string, text: string, scores: (number | null | undefined)[]): RunEvent[] {
  const outcomeOf = (score: number | null): Outcome =>
    score === null
      ? { status: "failed", error: "It crashed.", diagnostics: {} }
      : {
          status: "scored",
          score,
          output: `by ${id}`,
          objectives: { latency: -text.length },
          diagnostics: {},
        };
  const descent =
    id === "c0"
      ? { parents: [], origin: "seed" as const }
      : { parents: ["c0"], origin: "reflection" as const };
  const iteration = id === "c0" ? 0 : 1;
  return [
    { type: "proposed", iteration, candidate: { id, components: { prompt: text }, ...descent } },
    ...scores.flatMap((score, at): RunEvent[] =>
      score === undefined
        ? []
        : [{ type: "evaluated", iteration, candidateId: id, rowId: ROWS[at], outcome: outcomeOf(score) }],
    ),
    { type: "admitted", candidateId: id },
  ];
}

export const SEARCH: RunEvent[] = [
  { type: "started", setup: SETUP },
  { type: "planned", validationRowIds: ROWS },
  ...ROWS.map((id, at): RunEvent => ({
    type: "rowUsed",
    row: { id, value: { input: `row ${id}` }, file: "rows.csv", line: at + 2 },
  })),
  ...candidate("c0", "seed", [0, 0, 1, 1]),
  { type: "noiseMeasured", noise: 0.2 },
  { type: "iterationStarted", iteration: 1, parentId: "c0" },
  ...candidate("c1", "a longer text", [1, 1, 0, 1]),
  { type: "led", candidateId: "c1" },
  ...candidate("c2", "x", [0, null, undefined, 1]),
  { type: "iterationEnded", iteration: 1, result: "kept", reason: "" },
];

/** The first event is at 0 s, and every later one at 60 s. */
export const stateOf = (events: RunEvent[]) =>
  events.reduce((state, event, at) => reduce(state, { at: at ? 60_000 : 0, event }), EMPTY_STATE);
export const viewOf = (events: RunEvent[]) => runView("run", HEADER, stateOf(events), "ended");
export const judged = (verdict: Partial<Verdict>): RunEvent[] => [
  ...SEARCH,
  { type: "judged", verdict: { ...untestedVerdict("sealed", 0.25), rows: 8, ...verdict } },
  { type: "ended", ending: { status: "finished", stopReason: "budget" } },
];
