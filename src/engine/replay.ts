import type { Scoring } from "../ledger/scoring";
import type { Basis, Components, Verdict } from "../record/events";
import type { Row } from "../record/row";
import type { Usage } from "../record/state";
import { verdictOf } from "../record/verdict";
import type { Random } from "./random";
import { pairsToSetAside } from "./verdict/size";
import { testFinalist } from "./verdict/testFinalist";

export interface ReplayOptions {
  baseline: Components;
  winner: Components;
  rows: readonly Row[];
  basis: Basis;
  random: Random;
}

export type Replayed = Pick<Verdict, "gain" | "interval" | "rows"> & { usage: Usage; wasCutShort: boolean };

/** Measures a past winner against another text as a verdict would. It gives no status: a replay confirms nothing. */
export async function replay(
  scoring: Scoring,
  { baseline, winner, rows, basis, random }: ReplayOptions,
): Promise<Replayed> {
  const { ledger, evaluator } = scoring;
  const { limits } = ledger.budget;
  const setup = {
    strategy: "replay",
    frontier: "instance",
    mode: "generalize",
    sealedRows: 0,
  } as const;
  ledger.emit({ type: "started", setup: { ...setup, basis, limits, drafted: [], range: evaluator.range } });
  const seed = ledger.addCandidate(0, { components: baseline, parents: [], origin: "seed" });
  const { id } = ledger.addCandidate(0, { components: winner, parents: [seed.id], origin: "user" });
  ledger.emit({ type: "led", candidateId: id });
  const plannedPairs = pairsToSetAside(basis, rows.length, Infinity);
  await testFinalist(scoring, { rows, random, plannedPairs });
  const { gain, interval, rows: count } = verdictOf(ledger.state);
  return {
    gain,
    interval,
    rows: count,
    usage: ledger.state.usage,
    wasCutShort: (ledger.state.tests?.length ?? 0) < 2 * plannedPairs,
  };
}
