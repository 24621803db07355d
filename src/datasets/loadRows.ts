import { problemInFile } from "../problem";
import type { Json, Row } from "../record/row";
import { counted } from "../text/figures";
import { DEFAULT_COLUMNS, isUnlabelled, type Reading } from "./columns";
import { type Dataset, distinctRows } from "./distinctRows";
import { openSource } from "./openSource";
import { asRows, unsupportedIn } from "./promptfoo";
import { MOST_ROWS, tooManyRows } from "./rowLimit";

export type { Dataset };

/**
 * Reads the rows of `file`, which is absolute or relative to `folder`. Rows and messages name it as given.
 * Its `files` are itself and all that it links to.
 */
export async function loadRows(
  folder: string,
  file: string,
  columns?: Partial<Reading>,
  unsaved?: string,
): Promise<Dataset & { files: string[] }> {
  const [warnings, files] = [[] as string[], new Set<string>()];
  const source = await openSource(
    folder,
    file,
    { warnings, files },
    {
      input: columns?.input ?? DEFAULT_COLUMNS.input,
      expected: columns?.expected ?? DEFAULT_COLUMNS.expected,
      sheet: columns?.sheet,
    },
    { unsaved },
  );
  const entries = await asRows(await source.entries(), source);
  if (entries.length === 0) throw problemInFile(file, undefined, "the file has no rows.");
  if (entries.length > MOST_ROWS) throw tooManyRows(file);
  const { rows: read, warnings: repeats } = distinctRows(file, entries);
  const labelled = read.filter((row) => !isUnlabelled(row, source.columns.expected));
  // Where no row has an answer the column is wrong, and the checks say so.
  const rows = columns?.skipUnlabelled && labelled.length > 0 ? labelled : read;
  if (rows.length < read.length)
    warnings.push(`${file}: ${counted(read.length - rows.length, "row")} with no answer left out.`);
  const unsupported = [...unsupportedIn(rows)].map(
    ([name, row]) =>
      problemInFile(row.file ?? file, row.line, `the assertion "${name}" is not supported.`).message,
  );
  const all = [...warnings, ...lostCharactersIn(rows, file), ...repeats, ...unsupported];
  return { rows, warnings: [...new Set(all)], files: [...files] };
}

/** The sheets that a workbook shows, the longest first. Any other file has none. */
export async function sheetsOf(folder: string, file: string): Promise<{ name: string; lines: number }[]> {
  if (!/\.xlsx$/i.test(file)) return [];
  const source = await openSource(folder, file, { warnings: [], files: new Set() }, DEFAULT_COLUMNS);
  return (await import("./workbook/readWorkbook"))
    .tablesOf(source)
    .flatMap(({ name, hidden, records }) => (hidden ? [] : { name, lines: records.length }))
    .sort((one, other) => other.lines - one.lines);
}

function lostCharactersIn(rows: readonly Row[], file: string): string[] {
  const [first, ...others] = rows.filter(({ value }) => hasLostCharacter(value));
  if (!first) return [];
  const count = others.length > 0 ? ` (${others.length + 1} rows do)` : "";
  const cause =
    `this row holds \uFFFD or half a character${count}: letters were lost before the file was saved. ` +
    "Mend them, or export the rows again as UTF-8.";
  return [problemInFile(first.file ?? file, first.line, cause).message];
}

function hasLostCharacter(value: Json): boolean {
  if (typeof value === "string") return value.includes("\uFFFD") || !value.isWellFormed();
  return typeof value === "object" && value !== null && Object.values(value).some(hasLostCharacter);
}
