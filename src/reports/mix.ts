import type { Components } from "../record/events";
import type { RunState } from "../record/state";
import { candidateScoreText } from "./scores";

export interface ScoredMix {
  seed: Components;
  texts: Components;
  /** In a few words, once both have been scored. */
  score?: string;
}

/** What a run set side by side, if it only scores a mix of hunks. */
export function mixOf(state: RunState): ScoredMix | undefined {
  const [seed, mix] = state.candidates;
  if (!seed || mix?.origin !== "mix") return undefined;
  const score = `This mix: ${candidateScoreText(state, mix)}, your original: ${candidateScoreText(state, seed)}`;
  return { seed: seed.components, texts: mix.components, score: mix.admitted ? score : undefined };
}
