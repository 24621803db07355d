import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException } from "js-yaml";
import { problemInFile } from "../problem";
import type { Json } from "../record/row";
import type { Source } from "./source";

/** A scalar is a number or a flag only if it would be written back the same, so `007`, `1.10` and `no` stay text. */
const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar(
      "null",
      (text) => /^(~|null|)$/.test(text),
      () => null,
    ),
    scalar(
      "bool",
      (text) => text === "true" || text === "false",
      (text) => text === "true",
    ),
    scalar("float", (text) => Number.isFinite(Number(text)) && String(Number(text)) === text, Number),
    scalar(
      "merge",
      (text) => text === "<<",
      (text) => text,
    ),
  ],
});
/** Aliases can make a small file stand for more than any memory holds. */
const MOST_VALUES = 10_000_000;
/** Lines are kept only for what may be a row: an item of a list in an object, which the parser may open twice. */
const DEEPEST_ROW = 3;

/** A file's YAML documents. The `yaml` package, which keeps a file's layout for targets, is too slow for many rows. */
export class YamlText {
  readonly documents: Json[];
  private readonly lines = new Map<unknown, number>();

  constructor({ text, file }: Pick<Source, "text" | "file">) {
    const opened: number[] = [];
    try {
      this.documents = loadAll(text, undefined, {
        schema: SCHEMA,
        listener: (event, state) => {
          if (event === "open") opened.push(state.line + 1);
          else this.note(state.result, opened.pop() ?? 1, opened.length);
        },
      }).filter((document) => document !== null && document !== undefined) as Json[];
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const hint = /[:-]\u00a0/.test(text)
        ? " The file has a no-break space where YAML needs a plain one."
        : "";
      throw problemInFile(file, error.mark.line + 1, `not valid YAML: ${error.reason}.${hint}`);
    }
    if (text.includes("*") && sizeOf(this.documents, new Map()) > MOST_VALUES)
      throw problemInFile(file, undefined, "its aliases contain themselves, or stand for too many values.");
  }

  /** Where a value starts. Equal scalars share the first one's line. */
  lineOf(value: unknown): number {
    return this.lines.get(value) ?? 1;
  }

  private note(value: unknown, line: number, depth: number): void {
    if (depth <= DEEPEST_ROW && !this.lines.has(value)) this.lines.set(value, line);
  }
}

function scalar(
  name: string,
  resolve: (text: string) => boolean,
  construct: (text: string) => unknown,
): Type {
  return new Type(`tag:yaml.org,2002:${name}`, {
    kind: "scalar",
    resolve: (text: string | null) => resolve(text ?? ""),
    construct,
  });
}

function sizeOf(value: unknown, known: Map<object, number>): number {
  if (typeof value !== "object" || value === null) return 1;
  let size = known.get(value);
  if (size !== undefined) return size;
  known.set(value, Infinity);
  size = Object.values(value).reduce((sum: number, inner) => sum + sizeOf(inner, known), 1);
  known.set(value, size);
  return size;
}
