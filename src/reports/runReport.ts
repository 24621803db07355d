import { Problem } from "../problem";
import type { SavedRun } from "../runs/journal";
import { changedRows } from "./compare/changedRows";
import { CsvReport } from "./csv";
import { markdownReport } from "./markdown";
import type { Today } from "./standingText";

const MOST_ROWS = 100;

export const REPORT_FORMATS = ["markdown", "csv"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export async function runReport(
  { journal, state }: SavedRun,
  format: ReportFormat,
  today: Today = {},
  withRows = false,
): Promise<string> {
  if (format === "markdown") {
    const rows = withRows ? await changedRows(state, MOST_ROWS, journal.eventAt.bind(journal)) : undefined;
    return markdownReport(journal.header, state, today, rows);
  }
  if (journal.header.staged)
    throw new Problem(
      "input",
      "A staged result holds no evaluations, so it has no CSV. Export it as Markdown, or export the run that made it.",
    );
  const report = new CsvReport();
  await journal.replay(({ event }) => report.add(event));
  return report.text;
}

export function formatOfFile(file: string): ReportFormat {
  return /\.csv$/i.test(file) ? "csv" : "markdown";
}
