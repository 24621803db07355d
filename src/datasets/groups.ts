import { counted } from "../text/figures";
import { plainOf } from "./split";
import { NO_CELL, type SentCells } from "./units";

export interface Groups {
  /** Each row's, or undefined for a row that is in none. */
  groups: (string | undefined)[];
  /** The one that they were found in, if there are any. */
  column?: string;
  warning?: string;
}

/** From this many characters a value is a text to learn by heart, and no label. */
const LONG = 100;
/** A value that more rows than this share can't be held out: it is a part of the task, such as a policy. */
const MOST_SHARED = 0.2;

/** Names are compared with their punctuation: `1.1` and `1-1` may be two groups. */
export function groupsInColumn(cells: SentCells, column: string): Groups {
  return { groups: cells.rows.map((row) => plainOf(cells.textOf(row, column)) || undefined), column };
}

/**
 * Rows that share a long value, as questions share a document. Of several columns, that with the most shared text.
 * @param keys rows with the same are one unit already
 */
export function groupsBySharedText(
  cells: SentCells,
  columns: readonly string[],
  keys: readonly string[],
): Groups {
  const distinct = [...new Map(keys.map((key, at) => [key, at])).values()];
  const [found] = columns
    .map((column) => ({ column, ...sharedIn(cells, column, distinct) }))
    .filter(({ characters }) => characters > 0)
    .sort((one, other) => other.characters - one.characters);
  if (!found) return { groups: [] };
  const { column, counts } = found;
  const held = new Set(
    [...counts].flatMap(([hash, count]) => (count > MOST_SHARED * distinct.length ? [] : hash)),
  );
  const advice =
    held.size > 0
      ? 'The rows of each stay on one side of the split. If new inputs will have these same texts, set columns.group to "none".'
      : `So many share each that they are on both sides of the split. To test on texts that the search never saw, set columns.group to "${column}".`;
  return {
    groups: cells.hashesOf(column).map((hash) => (held.has(hash) ? hash : undefined)),
    column: held.size > 0 ? column : undefined,
    warning: `Rows share ${counted(counts.size, "long text")} in the column "${column}". ${advice}`,
  };
}

/** @param positions of the rows to count */
function sharedIn(
  cells: SentCells,
  column: string,
  positions: readonly number[],
): { counts: Map<string, number>; characters: number } {
  const hashes = cells.hashesOf(column);
  const sharing = new Map<string, number[]>();
  for (const at of positions) {
    const hash = hashes[at] ?? NO_CELL;
    if (!sharing.get(hash)?.push(at)) sharing.set(hash, [at]);
  }
  const counts = new Map<string, number>();
  let characters = 0;
  for (const [hash, { 0: first = 0, length: count }] of sharing) {
    const row = count > 1 && count < positions.length ? cells.rows[first] : undefined;
    const { length } = row ? cells.textOf(row, column) : "";
    if (length < LONG) continue;
    counts.set(hash, count);
    characters += count * length;
  }
  return { counts, characters };
}
