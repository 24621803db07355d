import { Problem } from "../problem";
import type { SavedRun } from "../runs/journal";
import { CsvReport } from "./csv";
import { markdownReport } from "./markdown";
import type { Today } from "./standingText";

export const REPORT_FORMATS = ["markdown", "csv"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export async function runReport(
  { journal, state }: SavedRun,
  format: ReportFormat,
  today: Today = {},
): Promise<string> {
  if (format === "markdown") return markdownReport(journal.header, state, today);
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
