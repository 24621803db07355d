import { bestCandidate, standingOf } from "./ranking";
import type { RunState } from "./state";

export interface Verdict {
  status: "unconfirmed" | "no-change";
  /** On sealed rows or fresh re-runs: null where none were scored. */
  gain: number | null;
  interval: [number, number] | null;
  rows: number;
  /** On the rows that chose the winner, so it flatters. */
  searchGain: number;
}

/** The search picks its winner and measures it on the same rows, so by itself it confirms nothing. */
export function verdictOf(state: RunState): Verdict {
  const [seed] = state.candidates;
  const best = bestCandidate(state);
  const untested = { gain: null, interval: null, rows: 0 };
  if (!seed || !best || best === seed) return { status: "no-change", ...untested, searchGain: 0 };
  return {
    status: "unconfirmed",
    ...untested,
    searchGain: standingOf(state, best).mean - standingOf(state, seed).mean,
  };
}
