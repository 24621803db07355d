import { candidateIn } from "../../record/lookup";
import { scoreOf } from "../../record/scores";
import type { Cell, RunState } from "../../record/state";
import { tokensText } from "../figures";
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
  return state.iterations
    .slice(first - 1, last)
    .reverse()
    .map(({ number, parentId, childId, rowIds, result, reason, reflectionPosition, usage }) => ({
      number,
      reason,
      result: result ?? (isLive ? "running" : "unfinished"),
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
    }));
}

function packedScore(cell: Cell | undefined): number {
  return cell ? (scoreOf(cell) ?? -Infinity) : NaN;
}
