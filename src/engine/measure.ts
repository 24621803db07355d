import { BudgetSpent } from "../ledger/budget";
import type { Scoring } from "../ledger/scoring";
import { Problem } from "../problem";
import { mean } from "../record/arithmetic";
import type { Measurement, RowResult } from "../record/evaluation";
import type { Components } from "../record/events";
import type { Row } from "../record/row";
import { scoreIn } from "../record/scores";
import { noiseIn } from "./noise";

export interface MeasureOptions {
  text: Components;
  rows: readonly Row[];
  repeats: number;
  /** Aborts when the user stops it. What was scored by then is still given. */
  signal: AbortSignal;
  onRow?: (result: RowResult) => void;
}

/** Scores one text on rows, with no search. */
export async function measure(
  scoring: Scoring,
  { text, rows, repeats, signal, onRow }: MeasureOptions,
): Promise<Measurement> {
  const { ledger } = scoring;
  const candidate = ledger.addCandidate(0, { components: text, parents: [], origin: "seed" });
  if (repeats > 1) scoring.freshRows = new Set(rows);
  const results = rows.map((row): RowResult => ({ row, outcomes: [] }));
  const run = async (result: RowResult): Promise<void> => {
    for (const { outcome } of await scoring.score(0, candidate, [result.row])) result.outcomes.push(outcome);
    const scores = result.outcomes.flatMap((outcome) => scoreIn(outcome) ?? []);
    result.score = scores.length > 0 ? mean(scores) : undefined;
    if (result.outcomes.length === repeats) onRow?.(result);
  };

  let cut: Pick<Measurement, "cutShort" | "error"> = {};
  try {
    // Pass by pass, so that a budget which ends early has seen every row once.
    await ledger.all(Array.from({ length: repeats }, () => results.map(run)).flat());
    scoring.requireAnyScore();
  } catch (error) {
    if (signal.aborted) cut = { cutShort: "stopped" };
    else if (error instanceof BudgetSpent) cut = { cutShort: "budget" };
    else if (error instanceof Problem && ledger.state.lowestScore !== undefined)
      cut = { cutShort: "fault", error };
    else throw error;
  }
  ledger.catchUp();
  const ran = results.filter(({ outcomes }) => outcomes.length > 0);
  const noise = noiseIn(ran.flatMap(({ row, outcomes }) => outcomes.map((outcome) => ({ row, outcome }))));
  return { rows: ran, noise, state: ledger.state, ...cut };
}
