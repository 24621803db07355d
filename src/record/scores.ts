import { meanGain, ties } from "./arithmetic";
import type { Outcome } from "./events";
import { candidateIn } from "./lookup";
import type { Cell, RunState, ScoredCandidate } from "./state";

/** The candidate that has beaten every challenger so far. Before any has, the seed. */
export function leaderOf(state: RunState): ScoredCandidate | undefined {
  return candidateIn(state, state.leaderId) ?? state.candidates[0];
}

/** The mean of a cell's repeats, or undefined if it was never run or only ever failed. */
export function scoreOf(cell: Cell | undefined): number | undefined {
  return cell?.scored ? cell.total / cell.scored : undefined;
}

export function scoreIn(outcome: Outcome): number | undefined {
  return outcome.status === "scored" ? outcome.score : undefined;
}

/** What a crash counts as in a mean: zero, or the lowest score where that is less. NaN while nothing has a score. */
export function scoreOfCrash(lowestScore: number | undefined): number {
  return Math.min(0, lowestScore ?? NaN);
}

/** The evaluator's declared range, or else the scores seen so far. */
export function scaleOf(state: RunState): { lowest: number; highest: number; span: number } {
  const [lowest, highest] = state.setup?.range ?? [state.lowestScore ?? 0, state.highestScore ?? 0];
  return { lowest, highest, span: highest - lowest || Math.abs(highest) || 1 };
}

/** One score less another. A failure loses even to the lowest score, so that crashing never looks like progress. */
export function advantage(state: RunState, one: number | undefined, other: number | undefined): number {
  const { lowest, span } = scaleOf(state);
  const overFailure = (score: number): number => Math.max(score - lowest, span / 100);
  if (one === undefined) return other === undefined ? 0 : -overFailure(other);
  return other === undefined ? overFailure(one) : meanGain([one], [other]);
}

/** Only a declared range can say that nothing better is possible. */
export function isPerfect({ setup }: RunState, score: number | undefined): boolean {
  return setup?.range !== undefined && score !== undefined && ties(score, setup.range[1]);
}
