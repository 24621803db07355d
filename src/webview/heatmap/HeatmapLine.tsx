import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { CandidateView } from "../../reports/panel/candidateViews";
import type { HeatmapView } from "../../reports/panel/heatmapView";
import { cellLook } from "../cells";
import { ReviewLink } from "../links";

export const LINE_HEIGHT = 24;
export const CAPTION_WIDTH = 224;

interface Props {
  heatmap: HeatmapView;
  at: number;
  candidate?: CandidateView;
  name: string;
  /** Those in view. */
  columns: readonly number[];
  cellWidth: number;
  /** A column, or -1 for the caption. */
  selected?: number;
  onSelect: (line: number, column: number) => void;
}

/** One candidate of the heatmap. A click changes two lines at most, so the others are not drawn again. */
export function HeatmapLine(props: Props): JSX.Element {
  const { heatmap, at, columns, cellWidth, selected } = props;
  return useMemo(() => drawn(props), [heatmap, at, columns[0], columns.length, cellWidth, selected]);
}

export function cellId(line: number, column: number): string {
  return `cell-${line}-${column}`;
}

function drawn({ heatmap, at, candidate, name, columns, cellWidth, selected, onSelect }: Props): JSX.Element {
  const { id = "", score, note, onFrontier, canReview } = candidate ?? {};
  const { scores = [] } = heatmap.lines[at] ?? {};
  return (
    <div
      class={selected === undefined ? "candidate" : "candidate selected"}
      role="row"
      aria-rowindex={at + 1}
      style={{ top: `${at * LINE_HEIGHT}px` }}
    >
      <div
        id={cellId(at, -1)}
        class="caption"
        role="rowheader"
        aria-colindex={1}
        title={note}
        onClick={() => onSelect(at, -1)}
      >
        <span class="star" role="img" aria-label={onFrontier ? "On the frontier" : "Off the frontier"}>
          {onFrontier && "★"}
        </span>
        <strong>{name}</strong>
        <span class="score" title={score}>
          {score}
        </span>
        {canReview && <ReviewLink candidateId={id} tabIndex={-1} />}
      </div>
      {columns.map((column) => {
        const { kind, level, text } = cellLook(scores[column] ?? NaN, heatmap.range);
        return (
          <div
            key={column}
            id={cellId(at, column)}
            class={`cell ${kind}`}
            role="gridcell"
            aria-colindex={column + 2}
            aria-selected={column === selected}
            title={`${name}: ${text}\n${heatmap.rows[column]?.label ?? ""}`}
            style={{ left: `${CAPTION_WIDTH + column * cellWidth}px`, "--level": level }}
            onClick={() => onSelect(at, column)}
          />
        );
      })}
    </div>
  );
}
