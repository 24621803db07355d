import { readFile, stat } from "node:fs/promises";
import { extname, resolve } from "node:path";
import { messageOf, Problem, problemInFile } from "../problem";
import { decodeText } from "../text/decode";
import { type Columns, DEFAULT_COLUMNS } from "./columns";
import { type Dataset, distinctRows } from "./distinctRows";
import { readJson, readJsonLines } from "./readJson";
import { readTable } from "./readTable";
import type { Reader } from "./source";

export type { Dataset };

/** Reads the rows of `file`, which is absolute or relative to `folder`. Rows and messages name it as given. */
export async function loadRows(folder: string, file: string, columns?: Partial<Columns>): Promise<Dataset> {
  const path = resolve(folder, file);
  const { read, bytes } = await open(path, file).catch((error: unknown) => {
    throw error instanceof Problem ? error : problemInFile(file, undefined, whyUnreadable(error, path));
  });
  const text = withoutFence(decodeText(bytes));
  if (text.trim() === "") throw problemInFile(file, undefined, "the file is empty.");

  const warnings = text.includes("\uFFFD")
    ? [`${file}: some characters are unreadable (\uFFFD). Save the file as UTF-8.`]
    : [];
  const entries = read({
    file,
    text,
    columns: {
      input: columns?.input ?? DEFAULT_COLUMNS.input,
      expected: columns?.expected ?? DEFAULT_COLUMNS.expected,
    },
    warn: (line, cause) => warnings.push(problemInFile(file, line, cause).message),
  });
  if (entries.length === 0) throw problemInFile(file, undefined, "the file has no rows.");
  const distinct = distinctRows(file, entries);
  return { rows: distinct.rows, warnings: [...warnings, ...distinct.warnings] };
}

const READERS = new Map<string, Reader>([
  [".csv", readTable],
  [".tsv", readTable],
  [".json", readJson],
  [".jsonl", readJsonLines],
  [".ndjson", readJsonLines],
]);

/** In lower case, each with its dot. */
export const ROW_FILE_EXTENSIONS: readonly string[] = [...READERS.keys()];

const MAX_MEGABYTES = 50;

async function open(path: string, file: string): Promise<{ read: Reader; bytes: Uint8Array }> {
  const refusal = (cause: string): Problem => problemInFile(file, undefined, cause);
  const stats = await stat(path);
  if (stats.isDirectory()) throw refusal("this is a folder. Name a file of rows in it.");
  // Reading a pipe or a device may never end.
  if (!stats.isFile()) throw refusal("this is not a regular file.");

  const extension = extname(path).toLowerCase();
  const read = READERS.get(extension);
  if (!read) {
    const kind = extension === "" ? "files with no extension" : `${extension} files`;
    throw refusal(`${kind} are not supported. Save the rows as one of ${ROW_FILE_EXTENSIONS.join(", ")}.`);
  }

  const megabytes = Math.ceil(stats.size / 1e6);
  if (megabytes > MAX_MEGABYTES) {
    throw refusal(
      `the file has ${megabytes} MB, and the limit is ${MAX_MEGABYTES} MB. Use a sample of its rows.`,
    );
  }
  return { read, bytes: await readFile(path) };
}

/** Rows pasted from a chat come in a Markdown fence. Its lines are emptied, so that the rest keep their numbers. */
function withoutFence(text: string): string {
  const opening = /^(\s*)```\w* *(?=\n)/;
  const trimmed = text.trimEnd();
  return opening.test(text) && trimmed.endsWith("\n```") ? trimmed.slice(0, -3).replace(opening, "$1") : text;
}

function whyUnreadable(error: unknown, path: string): string {
  const missing = error instanceof Error && "code" in error && error.code === "ENOENT";
  return missing ? `there is no such file (looked for ${path}).` : `can't be read: ${messageOf(error)}`;
}
