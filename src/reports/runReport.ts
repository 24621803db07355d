import type { SavedRun } from "../runs/journal";
import { CsvReport } from "./csv";
import { markdownReport } from "./markdown";

export const REPORT_FORMATS = ["markdown", "csv"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export async function runReport({ journal, state }: SavedRun, format: ReportFormat): Promise<string> {
  if (format === "markdown") return markdownReport(journal.header, state);
  const report = new CsvReport();
  await journal.replay(({ event }) => report.add(event));
  return report.text;
}

export function formatOfFile(file: string): ReportFormat {
  return /\.csv$/i.test(file) ? "csv" : "markdown";
}
