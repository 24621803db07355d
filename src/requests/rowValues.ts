import { columnNames, conversationColumnOf, matchingName, valueAt, type Columns } from "../datasets/columns";
import { conversationIn } from "../datasets/conversation";
import type { Json, Row } from "../record/row";
import { isRecord, parsedJson } from "../text/json";
import type { Values } from "./syntax";

/** Where a name's value comes from: a column, a field of the input, the task's variables, or the prompt file. */
export class RowValues {
  readonly columnNames: readonly string[];
  /** The input's column. In fine-tuning data it is the conversation's. */
  readonly input: string;
  private readonly sources = new Map<string, string | undefined>();

  constructor(
    private readonly rows: readonly Row[],
    private readonly columns: Columns,
    private readonly variables: Readonly<Record<string, Json>>,
    private readonly defaults: Readonly<Record<string, Json>>,
  ) {
    this.columnNames = columnNames(rows);
    const logged = rows[0] && !this.someRowHas(columns.input) ? conversationColumnOf(rows[0]) : undefined;
    this.input = logged ?? columns.input;
  }

  /** The column, or the path inside one, that fills a name. */
  sourceOf(name: string): string | undefined {
    if (!this.sources.has(name)) {
      const paths = [name, `${this.input}.${name}`].filter((path) => !isWithin(path, this.columns.expected));
      this.sources.set(
        name,
        paths.find((path) => this.someRowHas(path)),
      );
    }
    return this.sources.get(name);
  }

  /** Whether the name is the expected answer, a part of it, or something that holds it. */
  showsAnswer(name: string): boolean {
    return isWithin(name, this.columns.expected) || isWithin(this.columns.expected, name);
  }

  takesInput(name: string): boolean {
    const source = this.sourceOf(name);
    return source !== undefined && (isWithin(source, this.input) || isWithin(this.input, source));
  }

  isOnlyDefault(name: string): boolean {
    return this.has(name) && this.sourceOf(name) === undefined && valueAt(this.variables, name) === undefined;
  }

  readonly has = (name: string): boolean =>
    this.sourceOf(name) !== undefined || (!this.showsAnswer(name) && this.fixed(name) !== undefined);

  /** @param readsJson a table can hold a list or a record only as JSON text, which a template with logic needs read */
  of(row: Row, readsJson: boolean): Values {
    const get = (name: string): Json | undefined => {
      const source = this.sourceOf(name);
      const cell = source === undefined ? undefined : valueAt(row.value, source);
      if (source === undefined || cell === undefined) return this.has(name) ? this.fixed(name) : undefined;
      const value = this.withoutAnswer(cell, source);
      const isJsonText = readsJson && typeof value === "string" && /^\s*[[{]/.test(value);
      return isJsonText ? ((parsedJson(value) as Json | undefined) ?? value) : value;
    };
    return { has: this.has, get };
  }

  private fixed(name: string): Json | undefined {
    return valueAt(this.variables, name) ?? valueAt(this.defaults, name);
  }

  private withoutAnswer(value: Json, path: string): Json {
    if (isWithin(path, this.input) && isWithin(this.input, path) && conversationIn(value)?.answer) {
      const turns = (typeof value === "string" ? parsedJson(value) : value) as Json[];
      return turns.slice(0, -1);
    }
    if (!isRecord(value) || !isWithin(this.columns.expected, path)) return value;
    const fields = Object.entries(value).filter(
      ([name]) => !isWithin(`${path}.${name}`, this.columns.expected),
    );
    return Object.fromEntries(
      fields.map(([name, field]) => [name, this.withoutAnswer(field, `${path}.${name}`)]),
    );
  }

  private someRowHas(path: string): boolean {
    if (matchingName(this.columnNames, path) !== undefined) return true;
    const isUnderColumn = this.columnNames.some((column) => isWithin(path, column));
    return isUnderColumn && this.rows.some((row) => valueAt(row.value, path) !== undefined);
  }
}

/** Whether a path is the other, or lies inside it. As loose as `cellOf`, or the answer could pass under another spelling. */
export function isWithin(path: string, outer: string): boolean {
  const keyOf = (name: string): string =>
    `${name
      .replace(/\s*\.\s*/g, ".")
      .trim()
      .toLowerCase()}.`;
  return keyOf(path).startsWith(keyOf(outer));
}
