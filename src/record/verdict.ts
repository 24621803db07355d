import { TIE_SHARE } from "./arithmetic";
import type { Basis, Verdict, Components } from "./events";
import { measuredScore } from "./measured";
import { leaderOf } from "./scores";
import type { RunState, ScoredCandidate } from "./state";

/** The share of a dataset's rows that is kept for the verdict. */
export const SEALED_SHARE = 0.3;

/** Stands for the seed on the old model, in the test of a move. */
export const BASELINE_ID = "baseline";

/** Whether a verdict shows what its run set out to show. */
export function isShown(verdict: Pick<Verdict, "status"> | undefined): boolean {
  return verdict?.status === "confirmed" || verdict?.status === "no-worse";
}

/** A run's verdict, however far it got. */
export function verdictOf(state: RunState): Verdict {
  if (state.verdict) return state.verdict;
  const untested = untestedVerdict(state.setup?.basis ?? "inputs", searchGainOf(state));
  const unchanged = leaderOf(state) === state.candidates[0] && !state.setup?.move;
  return unchanged ? { ...untested, status: "no-change" } : { ...untested, obstacle: "interrupted" };
}

/** What is handed over: the finalist, unless the fresh calls favoured the seed. */
export function bestCandidate(state: RunState): ScoredCandidate | undefined {
  return favoursSeed(verdictOf(state)) ? state.candidates[0] : leaderOf(state);
}

/** The finalist gained nothing on fresh calls, or lost more than it may. */
export function favoursSeed({ status, gain, basis, margin }: Verdict): boolean {
  if (gain === null) return false;
  if (margin !== undefined) return status === "worse" || gain < -margin * (1 + TIE_SHARE);
  return basis === "sealed" ? gain <= 0 : gain < 0;
}

export function untestedVerdict(basis: Basis, searchGain: number): Verdict {
  const nothing = { gain: null, interval: null, rows: 0, fixed: 0, broken: 0, leftOut: 0 };
  return { status: "unconfirmed", basis, ...nothing, confidence: 1 - 2 * levelOf(1), attempt: 1, searchGain };
}

/** What a side's failure counts as where the other side scored: the lowest score of the run. */
export function scoreOfFailure({ lowestScore = Infinity, tests = [] }: RunState): number {
  return Math.min(lowestScore, ...tests.flatMap(({ score }) => score ?? []));
}

/** Whether more budget is a reason to test the same finalist again. */
export function isOpenForBudget({ status, obstacle, untestedRows }: Verdict): boolean {
  return obstacle !== undefined || (status === "unconfirmed" && untestedRows !== undefined);
}

export function searchGainOf(state: RunState): number {
  const [leader, seed] = [leaderOf(state), state.candidates[0]].map(
    (one) => one && measuredScore(state, one),
  );
  return leader === undefined ? 0 : leader - (seed ?? state.lowestScore ?? leader);
}

export function hasWinner(state: RunState): boolean {
  return state.verdict !== undefined && bestCandidate(state) !== state.candidates[0];
}

/** The one-sided level of the k-th try. However many are made, the levels add up to under 8.3%. */
export function levelOf(attempt: number): number {
  return 0.05 / attempt ** 2;
}

/** The verdicts that earlier runs gave on these sealed rows. */
export interface VerdictHistory {
  /** The tries since a tested text was last taken up. */
  readonly count: number;
  /** All that were ever begun on these rows. */
  uses(): number;
  earlier(seed: Components, finalist: Components): Verdict | undefined;
  /** Counts a try before its first call, so that stopping one halfway isn't free. Returns its number. */
  begin(finalist: Components): number;
  record(seed: Components, finalist: Components, verdict: Verdict): void;
}
