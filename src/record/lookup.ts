import type { RunState, ScoredCandidate } from "./state";

/** Where each id was last found. It is only a guess, and is checked, so runs can share it. */
const places = new Map<string, number>();

/** -1 if there is none. A long run has thousands, and looks one up for every event. */
export function indexOfCandidate({ candidates }: Pick<RunState, "candidates">, id: string): number {
  const guess = places.get(id) ?? -1;
  if (candidates[guess]?.id === id) return guess;
  const index = candidates.findLastIndex((one) => one.id === id);
  if (index >= 0) places.set(id, index);
  return index;
}

export function candidateIn(
  state: Pick<RunState, "candidates">,
  id: string | undefined,
): ScoredCandidate | undefined {
  return id === undefined ? undefined : state.candidates[indexOfCandidate(state, id)];
}
