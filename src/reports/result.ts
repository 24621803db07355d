import { estimatedScore } from "../engine/estimates";
import type { Components, Ending, Verdict } from "../engine/events";
import { leaderOf } from "../engine/ranking";
import type { RunState, ScoredCandidate, Usage } from "../engine/state";
import { bestCandidate, verdictOf } from "../engine/verdict/judge";
import { resultSentence } from "./verdictText";

/** What `--json` prints. It is a released interface: add to it, and never rename or remove. */
export interface JsonResult extends Ending {
  /** The finalist, or the seed where fresh calls favoured that. */
  best: JsonCandidate | null;
  finalist: JsonCandidate | null;
  verdict: Verdict & { sentence: string };
  /** The standard deviation of one call's score. */
  noise: number | null;
  usage: Usage & { cost: number | null };
  warnings: readonly string[];
}

interface JsonCandidate {
  id: string;
  text: string;
  components: Components;
  score: number | null;
}

export function jsonResult(state: RunState, ending: Ending): JsonResult {
  const { usage, warnings } = state;
  const described = (candidate: ScoredCandidate | undefined): JsonCandidate | null => {
    if (!candidate) return null;
    const { id, components } = candidate;
    return {
      id,
      text: Object.values(components)[0] ?? "",
      components,
      score: estimatedScore(state, candidate) ?? null,
    };
  };
  return {
    ...ending,
    best: described(bestCandidate(state)),
    finalist: described(leaderOf(state)),
    verdict: { ...verdictOf(state), sentence: resultSentence({ ...state, ending }) },
    noise: state.noise ?? null,
    usage: { ...usage, cost: usage.unpricedCalls > 0 ? null : Number(usage.knownCost.toFixed(9)) },
    warnings,
  };
}
