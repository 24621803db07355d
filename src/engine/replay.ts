import type { Basis, Components, Verdict } from "../record/events";
import type { Row } from "../record/row";
import type { Usage } from "../record/state";
import { verdictOf } from "../record/verdict";
import type { Random } from "./random";
import { Search, type SearchOptions } from "./search";
import { pairsToSetAside } from "./verdict/size";
import { testFinalist } from "./verdict/testFinalist";

export interface ReplayOptions extends Omit<SearchOptions, "guard" | "onEvent"> {
  baseline: Components;
  winner: Components;
  rows: readonly Row[];
  basis: Basis;
  random: Random;
}

export type Replayed = Pick<Verdict, "gain" | "interval" | "rows"> & { usage: Usage; wasCutShort: boolean };

/** Measures a past winner against another text as a verdict would. It gives no status: a replay confirms nothing. */
export async function replay({
  baseline,
  winner,
  rows,
  basis,
  random,
  ...options
}: ReplayOptions): Promise<Replayed> {
  const search = new Search({
    ...options,
    guard: () => Promise.resolve(undefined),
    onEvent: () => undefined,
  });
  const { limits, evaluator } = options;
  const setup = {
    strategy: "replay",
    frontier: "instance",
    sparse: false,
    mode: "generalize",
    sealedRows: 0,
  } as const;
  search.emit({ type: "started", setup: { ...setup, basis, limits, drafted: [], range: evaluator.range } });
  const seed = search.addCandidate(0, { components: baseline, parents: [], origin: "seed" });
  const { id } = search.addCandidate(0, { components: winner, parents: [seed.id], origin: "user" });
  search.emit({ type: "led", candidateId: id });
  const plannedPairs = pairsToSetAside(basis, rows.length, Infinity);
  await testFinalist(search, { rows, random, plannedPairs });
  const { gain, interval, rows: count } = verdictOf(search.state);
  return {
    gain,
    interval,
    rows: count,
    usage: search.state.usage,
    wasCutShort: (search.state.tests?.length ?? 0) < 2 * plannedPairs,
  };
}
