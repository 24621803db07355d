import type { Json, Row } from "../record/row";
import { isRecord } from "../text/json";

/** The names of the columns that hold a row's input and its right answer. */
export interface Columns {
  input: string;
  expected: string;
}

export const DEFAULT_COLUMNS: Columns = { input: "input", expected: "expected" };

const USUAL_NAMES: Record<keyof Columns, RegExp> = {
  input: /^(?:user)?(?:input|question|query|prompt|text|message|request|instruction|utterance)s?(?:text)?$/,
  expected:
    /^(?:expected.*|(?:correct|right|gold|ideal|reference|target|true)?(?:output|answer|label|response|class|category|intent)?|groundtruth|completion)$/,
};

/** Whether other tools and people often call this column so, as in `expected_output`. */
export function isUsualName(role: keyof Columns, name: string): boolean {
  const letters = name.toLowerCase().replace(/[^\p{L}]/gu, "");
  return letters !== "" && USUAL_NAMES[role].test(letters);
}

/** By their names, and then by how much text they hold, which puts ids and dates after what people wrote. */
export function likeliestFirst(
  role: keyof Columns,
  names: readonly string[],
  rows: readonly Row[],
): string[] {
  const sample = rows.slice(0, 50);
  const letters = (name: string): number =>
    sample.flatMap((row) => cellOf(row, name)?.match(/\p{L}/gu) ?? []).length;
  return names
    .map((name) => ({ name, isUsual: Number(isUsualName(role, name)), letters: letters(name) }))
    .sort((one, other) => other.isUsual - one.isUsual || other.letters - one.letters)
    .map(({ name }) => name);
}

/** The checks that a row brings with it, not yet validated. */
export function checksOf({ value }: Row): Json[] {
  const { checks } = cellsOf(value);
  return Array.isArray(checks) && checks.every((check) => isRecord(check) && "type" in check) ? checks : [];
}

/** A cell as text, or undefined when the row has no such column or holds null there. */
export function cellOf(row: Row, column: string): string | undefined {
  const cells = cellsOf(row.value);
  const name = matchingName(Object.keys(cells), column);
  const cell = name === undefined ? undefined : cells[name];
  if (cell === undefined || cell === null) return undefined;
  return typeof cell === "string" ? cell : JSON.stringify(cell);
}

/** Every column that some row has, in order of first appearance. */
export function columnNames(rows: readonly Row[]): string[] {
  return [...new Set(rows.flatMap((row) => Object.keys(cellsOf(row.value))))];
}

/** The name that stands for `column`: itself, or else the first that differs only in case and outer spaces. */
export function matchingName(names: readonly string[], column: string): string | undefined {
  if (names.includes(column)) return column;
  const wanted = column.trim().toLowerCase();
  return names.find((name) => name.trim().toLowerCase() === wanted);
}

function cellsOf(value: Json): Record<string, Json> {
  if (typeof value === "string") return { [DEFAULT_COLUMNS.input]: value };
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}
