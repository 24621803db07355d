import * as z from "zod";
import { isRecord } from "../text/json";

export const rowSchema = z.object({
  /** A hash of the content, so that a row keeps its id when the file is reordered. */
  id: z.string(),
  /** The row as the dataset gives it: usually an object of columns. */
  value: z.json(),
  /** Rows that reach the model alike, or are of one group, share this hash. They are sealed together and count once. */
  unit: z.string().optional(),
  /** Where it stands in its dataset. */
  file: z.string().optional(),
  line: z.number().optional(),
});

export type Row = z.infer<typeof rowSchema>;
export type Json = Row["value"];

/** Stands in for the rows of a task that has none, so that every mode scores candidates on rows. */
export const NO_ROW: Row = { id: "no-row", value: null };

/** The cell that marks a drafted row. */
export const MODEL_WRITTEN = { origin: "model-written" };

export function isModelWritten({ value }: Row): boolean {
  return isRecord(value) && value.origin === MODEL_WRITTEN.origin;
}

/** A row's columns as text, for people and models to read. */
export function fieldsOf(row: Row): [name: string, text: string][] {
  const { value } = row;
  if (value === null) return [];
  const columns = typeof value === "object" && !Array.isArray(value) ? value : { input: value };
  return Object.entries(columns)
    .filter(([name]) => name !== "origin" || !isModelWritten(row))
    .map(([name, cell]) => [name, typeof cell === "string" ? cell : JSON.stringify(cell)]);
}

const LONGEST_VALUE = 80;

/** What rows can be grouped by: each short cell itself, and the length of any other. */
export function shortCellsOf(row: Row): Record<string, string | number> {
  return Object.fromEntries(
    fieldsOf(row).map(([name, text]) => [name, text.length > LONGEST_VALUE ? text.length : text.trim()]),
  );
}

/** What to call a row by: its input, or else its first column. */
export function inputOf(row: Row, column = "input"): string | undefined {
  const fields = fieldsOf(row);
  return (fields.find(([name]) => name.toLowerCase() === column.toLowerCase()) ?? fields[0])?.[1];
}

/** Rows of one unit stay on one side of the split, and count once in the verdict. */
export function unitOf({ unit, id }: Row): string {
  return unit ?? id;
}

/** The first of each kind, then the second of each, and so on. */
export function inTurns<T>(items: readonly T[], kindOf: (item: T) => string | undefined): T[] {
  const taken = new Map<string | undefined, number>();
  return items
    .map((item) => {
      const turn = taken.get(kindOf(item)) ?? 0;
      taken.set(kindOf(item), turn + 1);
      return { item, turn };
    })
    .sort((one, other) => one.turn - other.turn)
    .map(({ item }) => item);
}
