import { candidateIn } from "../../record/lookup";
import { scoreOf } from "../../record/scores";
import type { Cell, Iteration, RunState } from "../../record/state";
import { tokensText } from "../figures";
import { rulingText } from "../names";
import { usageText } from "../summary";

export interface IterationView {
  number: number;
  result: string;
  /** What the reflection model meant its proposal to do. */
  intent?: string;
  /** Why it ended as it did. */
  reason?: string;
  usage: string;
  hasReflection: boolean;
  /** What came of it: the one that was kept, which may be its child merged, or else the child. */
  resultId?: string;
  rows: { id: string; label: string }[];
  /** The parent and the child on those rows. Scores are packed as in the heatmap. */
  sides: { candidateId: string; isChild: boolean; scores: Float32Array }[];
}

/** Those numbered from `first` to `last`, the latest first. */
export function iterationViews(
  state: RunState,
  first: number,
  last: number,
  isLive: boolean,
): IterationView[] {
  const labels = new Map(state.rows.map(({ id, label }) => [id, label]));
  const kept = new Map(
    state.candidates.flatMap(({ id, iteration, admitted }) => (admitted ? [[iteration, id]] : [])),
  );
  const leading = new Set(state.leads.map(({ candidateId }) => candidateIn(state, candidateId)?.iteration));
  // From what became of its candidate, since earlier releases wrote "rejected" beside some that led.
  const outcomeOf = ({ number, result, childId }: Iteration): string => {
    if (!result) return isLive ? "Running" : "Unfinished";
    if (kept.has(number)) return leading.has(number) ? "Took the lead" : "Did not take the lead";
    return childId === undefined && result === "skipped" ? "Nothing to try" : "Dropped";
  };
  return state.iterations
    .slice(first - 1, last)
    .reverse()
    .map((iteration) => {
      const { number, parentId, childId, rowIds, reflectionPosition, usage } = iteration;
      return {
        number,
        reason: rulingText(state, iteration),
        result: outcomeOf(iteration),
        intent: candidateIn(state, childId)?.reason,
        usage: `${usageText({ usage })}, ${tokensText(usage)}`,
        resultId: kept.get(number) ?? childId,
        hasReflection: reflectionPosition !== undefined,
        rows: rowIds.map((id) => ({ id, label: labels.get(id) ?? "" })),
        sides: [parentId, childId]
          .flatMap((side) => candidateIn(state, side) ?? [])
          .map(({ id, cells }) => ({
            candidateId: id,
            isChild: id === childId,
            scores: Float32Array.from(rowIds, (rowId) => packedScore(cells.get(rowId))),
          })),
      };
    });
}

function packedScore(cell: Cell | undefined): number {
  return cell ? (scoreOf(cell) ?? -Infinity) : NaN;
}
