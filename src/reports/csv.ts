import Papa from "papaparse";
import type { RunEvent } from "../record/events";
import { fieldsOf, type Row } from "../record/row";
import { withControlsShown } from "../text/controls";

const COLUMNS = [
  "iteration",
  "candidate",
  "file",
  "line",
  "input",
  "status",
  "score",
  "output",
  "diagnostics",
];

/** A line for each evaluation of the search. Sealed rows are not among them. Give it a run's events in order. */
export class CsvReport {
  private readonly rows = new Map<string, Row>();
  private readonly lines = [lineOf(COLUMNS)];

  private inputColumn = "input";

  add(event: RunEvent): void {
    if (event.type === "started") this.inputColumn = event.setup.columns?.input ?? this.inputColumn;
    if (event.type === "rowUsed") this.rows.set(event.row.id, event.row);
    if (event.type !== "evaluated") return;
    const { iteration, candidateId, rowId, outcome } = event;
    const row = this.rows.get(rowId);
    const listed = (fields: [string, string][]): string =>
      fields.map(([name, text]) => `${name}: ${text}`).join("\n");
    const fields = row ? fieldsOf(row) : [];
    const input =
      fields.find(([name]) => name.toLowerCase() === this.inputColumn.toLowerCase())?.[1] ?? listed(fields);
    const [score, notes] =
      outcome.status === "scored"
        ? [outcome.score, listed(Object.entries(outcome.diagnostics))]
        : ["", outcome.error];
    this.lines.push(
      lineOf([
        iteration,
        candidateId,
        row?.file,
        row?.line,
        input,
        outcome.status,
        score,
        outcome.output,
        notes,
      ]),
    );
  }

  /** With a byte-order mark, without which Excel misreads UTF-8. */
  get text(): string {
    return `\uFEFF${this.lines.join("\r\n")}\r\n`;
  }
}

/** A spreadsheet would run a text that starts like a formula. Papaparse's own pattern misses one of several lines. */
function lineOf(cells: unknown[]): string {
  return withControlsShown(Papa.unparse([cells], { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ }));
}
