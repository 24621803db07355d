import { Problem, problemInFile } from "../problem";
import type { Row } from "../record/row";
import { counted } from "../text/figures";
import { nearestTo } from "../text/nearest";
import { cellOf, columnNames, isUsualName, type Columns } from "./columns";

const MOST_LINES_NAMED = 10;

/** Some rows have a right answer, and these don't. */
export class UnlabelledRows extends Problem {
  /** Which rows they are, as a sentence. */
  readonly summary: string;

  constructor(rows: readonly Row[], column: string) {
    const [{ file = "The dataset", line } = {}] = rows;
    const lines = rows.flatMap((row) => (row.file === rows[0]?.file ? (row.line ?? []) : []));
    const named = lines.slice(0, MOST_LINES_NAMED);
    const more = rows.length > named.length ? ` and ${rows.length - named.length} more` : "";
    const place = `${file}, ${named.length > 1 ? "lines" : "line"} ${named.join(", ")}${more}`;
    const summary = `${place}: "${column}" is blank in ${counted(rows.length, "row")}.`;
    super(
      "input",
      `${summary} Fill in the right answers, or leave such rows out with the task's skipUnlabelled.`,
      {
        action: "openFile",
        file,
        line,
      },
    );
    this.summary = summary;
    this.orGive("--skip-unlabelled");
  }
}

/** The fault of a row that lacks a column. It is the setting's, where no row has that column. */
export function missingColumn(row: Row, all: readonly Row[], column: string, role: keyof Columns): Problem {
  if (all.some((other) => cellOf(other, column) !== undefined))
    return problemInRow(row, `this row has no "${column}". Fill it in.`);
  const names = columnNames(all).filter((name) => name !== "checks");
  const likely = nearestTo(column, names) ?? names.find((name) => isUsualName(role, name));
  return new Problem(
    "input",
    `${row.file ?? "The dataset"} has no column "${column}". It has ${names.join(", ") || "none"}. Name the right one${likely ? `, such as ${likely},` : ""} in the task's columns.${role}.`,
    { action: "editSetting", path: ["gepa.tasks", "", "columns", role] },
  ).orGive(`--${role}-column`);
}

export function problemInRow(row: Row, cause: string): Problem {
  return problemInFile(row.file ?? "The dataset", row.line, cause);
}
