import type { Evaluator } from "../../ledger/calls";
import { mean, sum, TIE_SHARE } from "../../record/arithmetic";
import { contrastOf, type ResultPair } from "../../record/metrics";
import type { Row } from "../../record/row";
import { advantage, scaleOf, scoreOf } from "../../record/scores";
import type { Cell, RunState, ScoredCandidate } from "../../record/state";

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

export function metricOf({ metric }: Evaluator): Metric {
  if (!metric) return meanScore;
  return {
    compare(state, one, other, rows) {
      const { lowest, span } = scaleOf(state);
      const units = rows.map(({ id }) =>
        // Each run of one side meets each of the other's, so that repeats count alike on both.
        resultsOf(other, id).flatMap((before) =>
          resultsOf(one, id).map((after): ResultPair => [
            { ...before, score: before.score ?? lowest },
            { ...after, score: after.score ?? lowest },
          ]),
        ),
      );
      const gains = contrastOf(units, span, metric).parts.map(({ gain }) => gain);
      return { gain: Math.abs(sum(gains)) < TIE_SHARE * span ? 0 : sum(gains), error: Math.hypot(...gains) };
    },
  };
}

/** A failure counts only where a retry didn't mend it. */
function resultsOf({ cells }: ScoredCandidate, rowId: string): NonNullable<Cell["results"]> {
  const { results = [], scored } = cells.get(rowId) ?? {};
  return scored ? results.filter(({ score }) => score !== undefined) : results;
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
