import { cellOf, readableFieldsOf, type Columns } from "./columns";
import { plainOf, type KeyedRow } from "./split";

const MOST_NAMED = 3;

/** Rows that differ in nothing but their right answer, so that no prompt can pass both. */
export function contradictionsIn(rows: readonly KeyedRow[], { input, expected }: Columns): string[] {
  const answerOf = (row: KeyedRow): string => plainOf(cellOf(row, expected) ?? "");
  const first = new Map<string, KeyedRow>();
  const pairs = rows.flatMap((row) => {
    // A unit may be a whole group, whose rows have inputs of their own.
    const key = `${row.unit} ${plainOf(cellOf(row, input) ?? "")}`;
    const other = first.get(key);
    if (!other) first.set(key, row);
    if (!other || answerOf(other) === answerOf(row)) return [];
    // Another column may tell them apart, unless it only numbers the rows or remarks on them.
    const differing = readableFieldsOf(row).filter(
      ([name, text]) =>
        !/^(id|checks|feedback)$/i.test(name) && plainOf(text) !== plainOf(cellOf(other, name) ?? ""),
    );
    return differing.length === 1 ? `${other.line ?? "?"} and ${row.line ?? "?"}` : [];
  });
  if (pairs.length === 0) return [];
  const more = pairs.length > MOST_NAMED ? `, and ${pairs.length - MOST_NAMED} more pairs` : "";
  return [
    `${rows[0]?.file ?? "The dataset"} has equal inputs with different answers, on lines ${pairs.slice(0, MOST_NAMED).join("; ")}${more}. No prompt can pass both.`,
  ];
}
