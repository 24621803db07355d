import { mean, sum, TIE_SHARE } from "../../record/arithmetic";
import type { Row } from "../../record/row";
import { advantage, scaleOf, scoreOf } from "../../record/scores";
import type { RunState, ScoredCandidate } from "../../record/state";

/** How two candidates are compared. Every choice between them goes through this. */
export interface Metric {
  /** On those of the rows that both have run. */
  compare(state: RunState, one: ScoredCandidate, other: ScoredCandidate, rows: readonly Row[]): Difference;
}

export interface Difference {
  /** The first less the second. Exactly zero for a tie. */
  gain: number;
  /** How far from zero the choice of rows would put the gain between two equally good texts: its standard error. */
  error: number;
}

export const meanScore: Metric = {
  compare(state, one, other, rows) {
    const differences = rows
      .filter(({ id }) => one.cells.has(id) && other.cells.has(id))
      .map(({ id }) => advantage(state, scoreOf(one.cells.get(id)), scoreOf(other.cells.get(id))));
    const gain = mean(differences);
    return {
      gain: Math.abs(gain) < TIE_SHARE * scaleOf(state).span ? 0 : gain,
      error: Math.sqrt(sum(differences.map((each) => each ** 2))) / (differences.length || 1),
    };
  },
};
