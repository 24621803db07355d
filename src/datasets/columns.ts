import { fieldsOf, type Json, type Row } from "../record/row";
import { isRecord, parsedJson } from "../text/json";
import { answerOf, conversationIn, transcriptOf } from "./conversation";

/** The names of the columns that hold a row's input and its right answer. */
export interface Columns {
  input: string;
  expected: string;
}

/** How a file of rows is read. */
export interface Reading extends Columns {
  sheet?: string;
  skipUnlabelled?: boolean;
}

export const DEFAULT_COLUMNS: Columns = { input: "input", expected: "expected" };

const CONVERSATION_COLUMNS = [DEFAULT_COLUMNS.input, "messages", "conversations", "conversation"];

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

/**
 * By their names. An answer is then likelier the more its values repeat. Last comes how much text they hold, which
 * puts ids and dates after what people wrote.
 */
export function likeliestFirst(
  role: keyof Columns,
  names: readonly string[],
  rows: readonly Row[],
): string[] {
  const sample = rows.slice(0, 50);
  const letters = (name: string): number =>
    sample.flatMap((row) => cellOf(row, name)?.match(/\p{L}/gu) ?? []).length;
  const isLabel = (name: string): boolean => {
    const cells = sample.flatMap((row) => cellOf(row, name)?.trim() || []);
    const { size } = new Set(cells);
    return role === "expected" && size > 1 && size <= cells.length / 2 && cells.length > sample.length / 2;
  };
  return names
    .map((name) => ({
      name,
      rank: 2 * Number(isUsualName(role, name)) + Number(isLabel(name)),
      letters: letters(name),
    }))
    .sort((one, other) => other.rank - one.rank || other.letters - one.letters)
    .map(({ name }) => name);
}

/** Whether a row says nothing of what is right: its answer is blank, and it has no checks of its own. */
export function isUnlabelled(row: Row, column: string): boolean {
  return !cellOf(row, column)?.trim() && checksOf(row).length === 0;
}

/** The checks that a row brings with it, not yet validated. */
export function checksOf({ value }: Row): Json[] {
  const { checks } = cellsOf(value);
  return Array.isArray(checks) && checks.every((check) => isRecord(check) && "type" in check) ? checks : [];
}

/**
 * A cell as text, or undefined when the row has no such column or holds null there.
 * A logged conversation gives both an input and, in its last turn, an expected answer.
 */
export function cellOf(row: Row, column: string): string | undefined {
  const cell = valueAt(row.value, column);
  const logged = conversationColumnOf(row);
  const conversation = logged === undefined ? undefined : conversationIn(valueAt(row.value, logged));
  const isLogged =
    cell === undefined ? column === DEFAULT_COLUMNS.input : matchingName([logged ?? ""], column);
  if (conversation && isLogged) return transcriptOf(conversation);
  if (conversation && cell === undefined && column === DEFAULT_COLUMNS.expected)
    return answerOf(conversation);
  return cell === undefined ? undefined : textOfValue(cell);
}

export function textOfValue(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A column's value, or else what a dotted path leads to, through records, lists and cells of JSON text. */
export function valueAt(value: Json, path: string): Json | undefined {
  const inside = (cells: Record<string, Json>, rest: string): Json | undefined => {
    const names = Object.keys(cells);
    const own = matchingName(names, rest);
    if (own !== undefined) return cells[own] ?? undefined;
    for (const { index } of rest.matchAll(/\./g)) {
      const name = matchingName(names, rest.slice(0, index));
      const cell = name === undefined ? undefined : cells[name];
      const fields = typeof cell === "string" ? parsedJson(cell) : cell;
      if (typeof fields === "object" && fields !== null)
        return inside(fields as Record<string, Json>, rest.slice(index + 1));
    }
    return undefined;
  };
  return inside(cellsOf(value), path);
}

/** The column that holds the whole exchange, as in fine-tuning data. One of another name may be only its history. */
export function conversationColumnOf({ value }: Row): string | undefined {
  const cells = cellsOf(value);
  const name = CONVERSATION_COLUMNS.map((one) => matchingName(Object.keys(cells), one)).find(Boolean);
  return name !== undefined && conversationIn(cells[name]) ? name : undefined;
}

/** A row's columns as a model should read them: a logged conversation has its answer apart, and no old system prompt. */
export function readableFieldsOf(row: Row): [name: string, text: string][] {
  const logged = conversationColumnOf(row);
  const fields = fieldsOf(row).map(([name, text]): [string, string] => [
    name,
    name === logged ? (cellOf(row, name) ?? "") : text,
  ]);
  const { expected } = DEFAULT_COLUMNS;
  const answer = valueAt(row.value, expected) === undefined ? cellOf(row, expected) : undefined;
  return answer === undefined ? fields : [...fields, [expected, answer]];
}

/** The row as those see it who must not see this column. It keeps its id. */
export function withoutColumn(row: Row, column: string | undefined): Row {
  if (column === undefined || !isRecord(row.value)) return row;
  const others = Object.entries(row.value).filter(([name]) => matchingName([name], column) === undefined);
  return { ...row, value: Object.fromEntries(others) };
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
