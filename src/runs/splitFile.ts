import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { sidesOf } from "../datasets/split";
import { hashOf } from "../hash";
import { messageOf, Problem, problemInFile } from "../problem";
import type { Conditions } from "../record/conditions";
import { verdictSchema, type Components } from "../record/events";
import type { VerdictHistory } from "../record/verdict";
import { replaceFile } from "../replaceFile";
import { decodeText } from "../text/decode";
import { earlierSpellingsOf, migratedSplit, SPLIT_FORMAT } from "./formats";
import { makeDataFolder } from "./runFolders";

const savedSplitSchema = z.object({
  format: z.literal(SPLIT_FORMAT),
  sealed: z.array(z.string()),
  searched: z.array(z.string()),
  /** Each verdict that was begun: a hash of the seed, and how long `sealed` then was. */
  tries: z.array(z.object({ seed: z.string(), sealed: z.number() })),
  /** Each that was finished, by a hash of all that it depended on. */
  verdicts: z.record(z.string(), verdictSchema),
});

export type SavedSplit = z.infer<typeof savedSplitSchema>;

const EMPTY: SavedSplit = { format: SPLIT_FORMAT, sealed: [], searched: [], tries: [], verdicts: {} };

/** The file that fixes one dataset's split and counts the verdicts given on it. It holds hashes and no text. */
export class SplitFile {
  readonly path: string;

  constructor(
    private readonly workspace: string,
    readonly name: string,
  ) {
    this.path = join(workspace, ".gepa", "splits", name);
  }

  static of(workspace: string, dataset: string): SplitFile {
    const place = relative(workspace, resolve(workspace, dataset)).replaceAll(sep, "/");
    const stem = basename(dataset)
      .replace(/[^\w-]+/g, "-")
      .slice(0, 40);
    return new SplitFile(workspace, `${stem}-${hashOf(place).slice(0, 8)}.json`);
  }

  /** @param units with no file yet, another that knows most of these stands in: the dataset was renamed or copied */
  read(units: readonly string[] = []): SavedSplit {
    if (existsSync(this.path)) return parsed(this.path);
    const folder = join(this.path, "..");
    const others =
      units.length > 0 && existsSync(folder)
        ? readdirSync(folder).filter((name) => name.endsWith(".json"))
        : [];
    let [nearest, most] = [EMPTY, units.length / 2];
    for (const other of others.sort().map((name) => parsed(join(folder, name)))) {
      const sides = sidesOf(other);
      const known = units.filter((unit) => sides.has(unit)).length;
      if (known > most) [nearest, most] = [other, known];
    }
    return nearest;
  }

  /** Reads afresh, since another run may have written meanwhile, and replaces the file in one step. */
  update(change: (saved: SavedSplit) => SavedSplit, ifMissing = EMPTY): SavedSplit {
    const saved = change(existsSync(this.path) ? parsed(this.path) : ifMissing);
    try {
      makeDataFolder(this.workspace);
      replaceFile(this.path, `${JSON.stringify(saved, undefined, 2)}\n`);
    } catch (error) {
      throw new Problem("input", `The split of the rows can't be saved. ${messageOf(error)}`);
    }
    return saved;
  }

  unseal(unit: string): void {
    this.update((saved) => ({ ...saved, searched: [...new Set([...saved.searched, unit])] }));
  }

  /**
   * @param units the inputs that are sealed today
   * @param rowIds those that a verdict runs on
   */
  historyOf(
    seedText: string,
    units: readonly string[],
    rowIds: readonly string[],
    conditions: Conditions,
  ): VerdictHistory {
    const seed = hashOf(seedText.trim());
    const today = new Set(units);
    // A few new rows don't make the old ones fresh: a try counts while half of today's rows were sealed for it.
    const countIn = ({ tries, sealed }: SavedSplit): number =>
      tries.filter(
        (one) =>
          one.seed === seed &&
          2 * sealed.slice(0, one.sealed).filter((unit) => today.has(unit)).length >= today.size,
      ).length;
    const keyOf = (spelt: Conditions, sides: Components[]): string =>
      hashOf(JSON.stringify([JSON.stringify([rowIds, spelt]), ...sides]));
    return {
      count: countIn(this.read()),
      earlier: (...sides) => {
        const { verdicts } = this.read();
        const spellings = [conditions, ...earlierSpellingsOf(conditions)];
        return spellings.map((spelt) => verdicts[keyOf(spelt, sides)]).find(Boolean);
      },
      begin: () =>
        countIn(
          this.update((saved) => ({
            ...saved,
            tries: [...saved.tries, { seed, sealed: saved.sealed.length }],
          })),
        ),
      record: (one, other, verdict) =>
        void this.update((saved) => ({
          ...saved,
          verdicts: { ...saved.verdicts, [keyOf(conditions, [one, other])]: verdict },
        })),
    };
  }
}

function parsed(path: string): SavedSplit {
  try {
    const value: unknown = JSON.parse(decodeText(readFileSync(path)));
    return savedSplitSchema.parse(migratedSplit(value, path));
  } catch (error) {
    if (error instanceof Problem) throw error;
    const cause =
      error instanceof SyntaxError || error instanceof z.ZodError ? "it is damaged" : messageOf(error);
    throw problemInFile(
      path,
      undefined,
      `this split can't be read: ${cause}. Restore it from version control. Without it, rows that were searched may be sealed.`,
    );
  }
}
