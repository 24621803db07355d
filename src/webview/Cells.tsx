import type { JSX } from "preact";
import type { CellView } from "../reports/heatmapView";
import type { Subject } from "./protocol";

export interface Selection {
  selected: Subject | undefined;
  onSelect: (subject: Subject) => void;
}

interface Props extends Selection {
  candidateId: string;
  cells: readonly CellView[];
  labels?: readonly string[];
}

/** One candidate's scores, a cell for each row. It is one tab stop, and the arrow keys move within it. */
export function Cells({ candidateId, cells, labels, selected, onSelect }: Props): JSX.Element {
  const isOurs = selected !== undefined && "rowId" in selected && selected.candidateId === candidateId;
  const current = isOurs ? cells.findIndex(({ rowId }) => rowId === selected.rowId) : -1;
  return (
    <div class="cells" role="toolbar" aria-label={`Scores of ${candidateId}`} onKeyDown={moveFocus}>
      {cells.map((cell, index) => {
        const name = `${candidateId}, row ${index + 1}: ${cell.text}`;
        return (
          <button
            key={cell.rowId}
            class={`cell ${cell.status}${cell.leadsAlone ? " leads" : ""}`}
            style={{ "--level": cell.level }}
            title={[name, labels?.[index]].filter(Boolean).join("\n")}
            aria-label={name}
            aria-pressed={index === current}
            tabIndex={index === Math.max(0, current) ? 0 : -1}
            onClick={() => onSelect({ candidateId, rowId: cell.rowId })}
          />
        );
      })}
    </div>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const cell = event.target as HTMLElement;
  const next = { ArrowLeft: cell.previousElementSibling, ArrowRight: cell.nextElementSibling }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
  next.click();
}
