import type { JSX } from "preact";
import type { HeatmapView } from "../../reports/panel/heatmapView";

interface Props {
  rows: HeatmapView["rows"];
  /** Those in view. */
  columns: readonly number[];
  cellWidth: number;
  scrolled: number;
}

/** Each row's line in its file. A screen reader hears the row itself, from each cell. */
export function ColumnLabels({ rows, columns, cellWidth, scrolled }: Props): JSX.Element | null {
  if (rows[0]?.line === undefined) return null;
  return (
    <div class="column-labels quiet" aria-hidden="true">
      <span>Line of the example</span>
      <div style={{ height: `${Math.max(...rows.map(({ line }) => String(line).length))}ch` }}>
        {columns.map((column) => (
          <span
            key={column}
            title={rows[column]?.label}
            style={{ left: `${column * cellWidth - scrolled}px` }}
          >
            {rows[column]?.line}
          </span>
        ))}
      </div>
    </div>
  );
}
