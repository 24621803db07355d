import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { CELL_MEANINGS, cellLook } from "../cells";
import { send } from "../host";
import type { ViewProps } from "../selection";
import { useWidth } from "../useWidth";
import { ColumnLabels } from "./ColumnLabels";
import { CAPTION_WIDTH, cellId, HeatmapLine, LINE_HEIGHT } from "./HeatmapLine";

const MOST_LINES = 12;
const CELL_WIDTH = { least: 11, most: 28 };

/** Candidates against rows. Only the cells in view are in the page, so its size doesn't matter. It is one tab stop. */
export function Heatmap({ view, selection }: ViewProps): JSX.Element {
  const { rows, lines, range } = view.heatmap;
  const [box, width] = useWidth();
  // Unknown until the grid has scrolled to its first line, so that no cell is drawn in vain.
  const [scroll, setScroll] = useState<{ left: number; top: number }>();
  const room = width - CAPTION_WIDTH;
  const cellWidth = Math.max(CELL_WIDTH.least, Math.min(CELL_WIDTH.most, Math.floor(room / rows.length)));
  const shownLines = scroll ? span(scroll.top / LINE_HEIGHT, MOST_LINES, lines.length) : [];
  const shownColumns = span((scroll?.left ?? 0) / cellWidth, room / cellWidth, rows.length);
  const byId = new Map(view.candidates.map((candidate) => [candidate.id, candidate]));

  // Column -1 is the caption.
  const line = lines.findIndex(({ candidateId }) => candidateId === selection.candidateId);
  const column = rows.findIndex(({ id }) => id === selection.rowId);
  const selectAt = (atLine: number, atColumn: number): void => {
    const { candidateId } = lines[Math.max(0, Math.min(lines.length - 1, atLine))] ?? {};
    const rowId = rows[Math.min(rows.length - 1, atColumn)]?.id;
    if (candidateId !== undefined) selection.select({ candidateId, rowId });
  };
  useLayoutEffect(() => {
    const grid = box.current;
    const shown = line >= 0 ? line : lines.findIndex(({ candidateId }) => byId.get(candidateId)?.isLeader);
    if (!grid || width === 0) return;
    if (shown >= 0)
      grid.scrollTop = nearest(grid.scrollTop, shown * LINE_HEIGHT, grid.clientHeight - LINE_HEIGHT);
    if (column >= 0) grid.scrollLeft = nearest(grid.scrollLeft, column * cellWidth, room - cellWidth);
    // The scroll event comes a frame late.
    setScroll({ left: grid.scrollLeft, top: grid.scrollTop });
  }, [line, column, width > 0]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const moves: Partial<Record<string, [number, number]>> = {
      ArrowUp: [line - 1, column],
      ArrowDown: [line + 1, column],
      ArrowLeft: [line, column - 1],
      ArrowRight: [line, column + 1],
      PageUp: [line - MOST_LINES, column],
      PageDown: [line + MOST_LINES, column],
      Home: [line, -1],
      End: [line, rows.length - 1],
    };
    const [move, candidate] = [moves[event.key], byId.get(selection.candidateId ?? "")];
    if (move) selectAt(...move);
    else if (event.key === "Enter" && candidate?.canReview)
      send({ type: "review", candidateId: candidate.id });
    else return;
    event.preventDefault();
  };
  const kinds = new Set<string>(
    shownLines.flatMap((at) =>
      shownColumns.map((one) => cellLook(lines[at]?.scores[one] ?? NaN, range).kind),
    ),
  );
  const isInView = shownLines.includes(line) && (column < 0 || shownColumns.includes(column));

  return (
    <section
      class="rows"
      aria-labelledby="heatmap"
      style={{
        "--cell-width": `${cellWidth}px`,
        "--caption-width": `${CAPTION_WIDTH}px`,
        "--line-height": `${LINE_HEIGHT}px`,
        "--lines": MOST_LINES,
      }}
    >
      <h2 id="heatmap">Each version on each example</h2>
      <ul class="legend quiet">
        {Object.entries(CELL_MEANINGS)
          .filter(([kind]) => kinds.has(kind))
          .map(([kind, meaning]) => (
            <li key={kind}>
              <span class={`cell ${kind}`} /> {meaning}
            </li>
          ))}
      </ul>
      <ColumnLabels rows={rows} columns={shownColumns} cellWidth={cellWidth} scrolled={scroll?.left ?? 0} />
      <div
        ref={box}
        class="heatmap"
        role="grid"
        tabIndex={0}
        aria-labelledby="heatmap"
        aria-rowcount={lines.length}
        aria-colcount={rows.length + 1}
        aria-activedescendant={isInView ? cellId(line, column) : undefined}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget: { scrollLeft, scrollTop } }) =>
          setScroll({ left: scrollLeft, top: scrollTop })
        }
      >
        <div
          role="rowgroup"
          style={{
            height: `${lines.length * LINE_HEIGHT}px`,
            width: `${CAPTION_WIDTH + rows.length * cellWidth}px`,
          }}
        >
          {shownLines.map((at) => (
            <HeatmapLine
              key={at}
              {...{ at, cellWidth, heatmap: view.heatmap, columns: shownColumns, onSelect: selectAt }}
              candidate={byId.get(lines[at]?.candidateId ?? "")}
              name={view.names[lines[at]?.candidateId ?? ""] ?? ""}
              selected={at === line ? column : undefined}
            />
          ))}
        </div>
      </div>
      {view.scoreNote && <p class="quiet">{view.scoreNote}</p>}
    </section>
  );
}

/** The indexes in view, and one more on each side. */
function span(start: number, count: number, total: number): number[] {
  const first = Math.max(0, Math.floor(start) - 1);
  return Array.from({ length: Math.min(total, Math.ceil(start + count) + 1) - first }, (_, at) => first + at);
}

/** The scroll position nearest to the present one that shows an offset. */
function nearest(present: number, offset: number, room: number): number {
  return Math.min(offset, Math.max(present, offset - room));
}
