import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { dirname, extname, join, relative, resolve, sep } from "node:path";
import { isInside } from "../paths";
import { messageOf, Problem, problemInFile } from "../problem";
import type { Reading } from "./columns";
import { fileText } from "./fileText";
import { readJson, readJsonLines } from "./readJson";
import { readTable } from "./readTable";
import { hasTooManyRows, tooManyRows } from "./rowLimit";
import type { Reader, Source } from "./source";

const readYaml: Reader = async (source) => (await import("./readYaml")).readYaml(source);
const readWorkbook: Reader = async (source) => (await import("./workbook/readWorkbook")).readWorkbook(source);

const READERS = new Map<string, Reader>([
  [".csv", readTable],
  [".tsv", readTable],
  [".xlsx", readWorkbook],
  // JSON is also YAML, whose reader knows the files of other tools.
  [".json", (source) => readJson(source) ?? readYaml(source)],
  [".jsonl", readJsonLines],
  [".ndjson", readJsonLines],
  [".yaml", readYaml],
  [".yml", readYaml],
]);

/** In lower case, each with its dot. */
export const ROW_FILE_EXTENSIONS: readonly string[] = [...READERS.keys()];

const MOST_MEGABYTES = 50;

/**
 * @param noted gets what its readers had to assume, and the name of each file that is read
 * @param unsaved a text to read in place of the file's
 */
export async function openSource(
  folder: string,
  file: string,
  noted: { warnings: string[]; files: Set<string> },
  columns: Reading,
  { linkedFrom = [], unsaved }: { linkedFrom?: readonly string[]; unsaved?: string } = {},
): Promise<Source> {
  const path = resolve(folder, file);
  const refusal = (cause: string): Problem => problemInFile(file, undefined, cause);
  const bytes =
    unsaved === undefined
      ? await bytesOf(path, refusal).catch((error: unknown) => {
          throw error instanceof Problem ? error : refusal(whyUnreadable(error, path));
        })
      : Buffer.from(unsaved);
  noted.files.add(file);
  const extension = extname(path).toLowerCase();
  const isText = extension !== ".xlsx";
  const checkInside = (link: string, files: readonly string[], line: number): void => {
    // What a dataset links to is sent to a model, so it may not reach for the user's other files.
    const home = isInside(folder, path) ? folder : dirname(path);
    if (/^([\\/]|\w:)/.test(link) || files.some((other) => !isInside(home, resolve(folder, other))))
      throw problemInFile(
        file,
        line,
        `${link} is not a relative path inside the workspace, so it is not read.`,
      );
  };
  let text: string | undefined;
  const source: Source = {
    file,
    bytes,
    columns,
    get text() {
      return (text ??= isText ? withoutFence(fileText(file, bytes)) : "");
    },
    warn: (line, cause) => noted.warnings.push(problemInFile(file, line, cause).message),
    entries: async () => {
      const read = READERS.get(extension);
      const kind = extension === "" ? "files with no extension" : `${extension} files`;
      if (!read)
        throw refusal(
          `${kind} are not supported. Save the rows as one of ${ROW_FILE_EXTENSIONS.join(", ")}.`,
        );
      if (isText && source.text.trim() === "") throw refusal("the file is empty.");
      if (isText && hasTooManyRows(source.text, extension)) throw tooManyRows(file);
      return read(source);
    },
    linked: async (link, line) => {
      const files = await matching(folder, join(dirname(file), link));
      if (files.length === 0) throw problemInFile(file, line, `no file matches ${link}.`);
      checkInside(link, files, line);
      const chain = [...linkedFrom, path];
      if (files.some((other) => chain.includes(resolve(folder, other))))
        throw problemInFile(file, line, `${link} leads back to this file.`);
      return Promise.all(
        files.map((other) => openSource(folder, other, noted, columns, { linkedFrom: chain })),
      );
    },
    referred: async (link, line) => {
      const beside = join(dirname(file), link);
      const exists = (one: string): boolean => existsSync(resolve(folder, one));
      const other = exists(beside) || !exists(link) ? beside : join(link);
      checkInside(link, [other], line);
      if (!exists(other)) throw problemInFile(file, line, `no file matches ${link}.`);
      return openSource(folder, other, noted, columns);
    },
  };
  return source;
}

async function bytesOf(path: string, refusal: (cause: string) => Problem): Promise<Uint8Array> {
  const stats = await stat(path);
  if (stats.isDirectory()) throw refusal("this is a folder. Name a file of rows in it.");
  // Reading a pipe or a device may never end.
  if (!stats.isFile()) throw refusal("this is not a regular file.");
  const megabytes = Math.ceil(stats.size / 1e6);
  if (megabytes > MOST_MEGABYTES)
    throw refusal(
      `the file has ${megabytes} MB, and the limit is ${MOST_MEGABYTES} MB. Use a sample of its rows.`,
    );
  return readFile(path);
}

/** Only `*` and `**` are patterns. Brackets and the like are parts of a name. */
async function matching(folder: string, file: string): Promise<string[]> {
  if (!file.includes("*")) return [file];
  const start = dirname(`${file.slice(0, file.indexOf("*"))}*`);
  const { escape, glob } = await import("glob");
  const pattern = relative(start, file)
    .replaceAll(sep, "/")
    .split("*")
    .map((part) => escape(part))
    .join("*");
  const names = await glob(pattern, {
    cwd: resolve(folder, start),
    nodir: true,
    dot: true,
    nobrace: true,
    nocase: false,
  });
  return names.sort().map((name) => join(start, name));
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
