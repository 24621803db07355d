import type { Columns } from "../datasets/columns";
import { NO_CELL, type SentCells } from "../datasets/units";
import { format1KeysOf } from "./formats";

/** Finds today's rows among saved keys, whichever columns those were made of. */
export class RowKeys {
  /** Each row's key in the columns that are sent today. */
  readonly own: string[];
  private format1?: string[][];

  /** @param sent in lower case, and sorted */
  constructor(
    private readonly cells: SentCells,
    readonly sent: readonly string[],
    private readonly names: Columns & { mustPass: string },
  ) {
    this.own = cells.keysOf(sent);
  }

  areSent(columns: readonly string[]): boolean {
    return JSON.stringify(columns) === JSON.stringify(this.sent);
  }

  /** Whether rows that are alike in these columns are alike in all that is sent today. */
  areCoveredBy(columns: readonly string[]): boolean {
    return columns.length === 0 || this.sent.every((name) => columns.includes(name));
  }

  /**
   * For each row, those of the saved keys that stand for it.
   * @param isOwn they were saved for one of today's files, so a column that is missing was removed
   */
  among(saved: ReadonlySet<string>, columns: readonly string[], isOwn: boolean): string[][] {
    if (columns.length === 0) return this.oldKeys().map((keys) => keys.filter((key) => saved.has(key)));
    if (this.areSent(columns)) return this.own.map((key) => (saved.has(key) ? [key] : []));
    const inColumns = (names: readonly string[]): string[][] =>
      this.cells.keysOf(names).map((key) => (saved.has(key) && !isBlank(key) ? [key] : []));
    const isKept = columns.map((name) => this.cells.isFilled(name));
    const gone = isKept.filter((kept) => !kept).length;
    const fresh = this.sent.filter((name) => !columns.includes(name));
    if (gone > 0 && fresh.length === gone) {
      const renamed = inColumns(columns.map((name, at) => (isKept[at] ? name : (fresh.shift() ?? ""))));
      if (renamed.some(({ length }) => length > 0)) return renamed;
    }
    if (gone === 0 || !isOwn) return inColumns(columns);

    const byRest = new Map<string, string[]>();
    for (const key of saved) {
      const rest = key
        .split(" ")
        .filter((_, at) => isKept[at])
        .join(" ");
      if (!isBlank(rest) && !byRest.get(rest)?.push(key)) byRest.set(rest, [key]);
    }
    return this.cells.keysOf(columns.filter((_, at) => isKept[at])).map((rest) => byRest.get(rest) ?? []);
  }

  /** Whether any of these hashes is of a row here. */
  readonly holdAny = (hashes: ReadonlySet<string>): boolean =>
    this.own.some((key) => key.split(" ").some((hash) => hashes.has(hash))) ||
    this.oldKeys().some((keys) => keys.some((key) => hashes.has(key)));

  private oldKeys(): string[][] {
    return (this.format1 ??= this.cells.rows.map((row) => format1KeysOf(row, this.names, this.sent)));
  }
}

function isBlank(key: string): boolean {
  return key.replaceAll(NO_CELL, "").trim() === "";
}
