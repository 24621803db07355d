import { problemInFile, type Problem } from "../problem";
import type { Row } from "../record/row";
import { cellOf, columnNames, isUsualName, type Columns } from "./columns";

export function missingColumn(row: Row, column: string, role: keyof Columns): Problem {
  const present = columnNames([row]).filter((name) => cellOf(row, name)?.trim());
  const likely = present.find((name) => isUsualName(role, name));
  return problemInRow(
    row,
    `this row has no "${column}" (it has ${present.join(", ") || "nothing"}). Fill it in, or name another column${likely ? `, such as ${likely},` : ""} with the task's columns.${role} or --${role}-column.`,
  );
}

export function problemInRow(row: Row, cause: string): Problem {
  return problemInFile(row.file ?? "The dataset", row.line, cause);
}
