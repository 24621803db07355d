import type { Components, Ending } from "../engine/events";
import { bestCandidate, validationMean } from "../engine/ranking";
import type { RunState, Usage } from "../engine/state";
import { verdictOf, type Verdict } from "../engine/verdict";

/** What `--json` prints. It is a released interface: add to it, and never rename or remove. */
export interface JsonResult extends Ending {
  best: { id: string; text: string; components: Components; score: number | null } | null;
  verdict: Verdict;
  usage: Usage & { cost: number | null };
  warnings: readonly string[];
}

export function jsonResult(state: RunState, ending: Ending): JsonResult {
  const best = bestCandidate(state);
  const { usage, warnings } = state;
  return {
    ...ending,
    best: best
      ? {
          id: best.id,
          text: Object.values(best.components)[0] ?? "",
          components: best.components,
          score: validationMean(state, best) ?? null,
        }
      : null,
    verdict: verdictOf(state),
    usage: { ...usage, cost: usage.unpricedCalls > 0 ? null : Number(usage.knownCost.toFixed(9)) },
    warnings,
  };
}
