import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { hashOf } from "../hash";
import { messageOf, Problem, problemInFile } from "../problem";
import { verdictSchema } from "../record/events";
import { replaceFile } from "../replaceFile";
import { decodeText } from "../text/decode";
import { migratedSplit, SPLIT_FORMAT } from "./formats";
import { makeDataFolder } from "./runFolders";

const hashes = z.array(z.string());

const trySchema = z.object({
  /** Keeps two branches' tries apart, however alike they are. */
  id: z.string(),
  /** How many tries were known when it began, which orders them without a clock. */
  after: z.number(),
  seed: z.string(),
  finalist: z.string().optional(),
  /** The keys of its sealed rows, or of a sample of them, in these columns. */
  columns: hashes,
  keys: hashes,
  /** How many keys there were in all. */
  of: z.number(),
});

const recordSchema = z.strictObject({
  format: z.literal(SPLIT_FORMAT),
  /** Rows by their keys: the hashes of their cells in these columns. */
  sides: z.array(z.object({ columns: hashes, sealed: hashes, searched: hashes })).optional(),
  /** Verdicts that were begun. */
  tries: z.array(trySchema).optional(),
  /** Those that were finished, by a hash of all that each depended on. */
  verdicts: z.record(z.string(), verdictSchema).optional(),
  /** When those were given, in milliseconds. Git keeps no file's time. */
  judgedAt: z.number().optional(),
});

export type Try = z.infer<typeof trySchema>;
export type SplitRecord = Omit<z.infer<typeof recordSchema>, "format">;
/** @property isOwn it was saved for a file that this task reads */
export type FoundRecord = SplitRecord & { isOwn: boolean };

/**
 * `.gepa/splits`: which of a workspace's rows are sealed, and the verdicts given on them. It holds hashes and no row.
 * Each change is a new file that is named by its content, so two runs or two branches never write the same one.
 */
export class SplitFolder {
  private readonly path: string;

  /** @param names from `splitNameOf`, of a task's files. Records are saved under the first. */
  constructor(
    readonly workspace: string,
    private readonly names: readonly string[],
  ) {
    this.path = join(workspace, ".gepa", "splits");
  }

  /** @param concerns whether another dataset's file, of which only the hashes can be read, names any of our rows */
  read(concerns: (hashes: ReadonlySet<string>) => boolean = () => false): FoundRecord[] {
    const files = existsSync(this.path) ? readdirSync(this.path).sort() : [];
    return files.flatMap((file) => {
      if (!file.endsWith(".json")) return [];
      const [path, isOwn] = [join(this.path, file), this.names.includes(file.replace(/\..*/, ".json"))];
      let text = "";
      try {
        text = decodeText(readFileSync(path));
        return { ...recordSchema.parse(migratedSplit(JSON.parse(text), path)), isOwn };
      } catch (error) {
        if (isOwn || concerns(new Set(text.match(/[\da-f]{16}/g)))) throw unreadable(path, error);
        return [];
      }
    });
  }

  add(record: SplitRecord): void {
    const text = `${JSON.stringify({ format: SPLIT_FORMAT, ...record }, undefined, 2)}\n`;
    try {
      makeDataFolder(this.workspace);
      replaceFile(join(this.path, `${basename(this.names[0] ?? "", ".json")}.${hashOf(text)}.json`), text);
    } catch (error) {
      throw new Problem("input", `The split of the rows can't be saved. ${messageOf(error)}`);
    }
  }
}

/** What a file's records are named after. */
export function splitNameOf(workspace: string, file: string): string {
  const place = relative(workspace, resolve(workspace, file)).replaceAll(sep, "/");
  const stem = basename(file)
    .replace(/[^\w-]+/g, "-")
    .slice(0, 40);
  return `${stem}-${hashOf(place).slice(0, 8)}.json`;
}

function unreadable(path: string, error: unknown): Problem {
  if (error instanceof Problem) return error;
  const cause =
    error instanceof SyntaxError || error instanceof z.ZodError ? "it is damaged" : messageOf(error);
  return problemInFile(
    path,
    undefined,
    `this split can't be read: ${cause}. Restore it from version control. Without it, rows that were searched may be sealed.`,
  );
}
