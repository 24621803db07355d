import { problemInFile } from "../problem";
import { type Columns, DEFAULT_COLUMNS } from "./columns";
import { type Dataset, distinctRows } from "./distinctRows";
import { openSource } from "./openSource";
import { asRows, unsupportedIn } from "./promptfoo";

export type { Dataset };

const MOST_ROWS = 500_000;

/**
 * Reads the rows of `file`, which is absolute or relative to `folder`. Rows and messages name it as given.
 * Its `files` are itself and all that it links to.
 */
export async function loadRows(
  folder: string,
  file: string,
  columns?: Partial<Columns>,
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
    },
    { unsaved },
  );
  const entries = await asRows(await source.entries(), source);
  if (entries.length === 0) throw problemInFile(file, undefined, "the file has no rows.");
  if (entries.length > MOST_ROWS)
    throw problemInFile(
      file,
      undefined,
      `the file has ${entries.length} rows, and the limit is ${MOST_ROWS}.`,
    );
  const { rows, warnings: repeats } = distinctRows(file, entries);
  const unsupported = [...unsupportedIn(rows)].map(
    ([name, row]) =>
      problemInFile(row.file ?? file, row.line, `the assertion "${name}" is not supported.`).message,
  );
  return { rows, warnings: [...new Set([...warnings, ...repeats, ...unsupported])], files: [...files] };
}
