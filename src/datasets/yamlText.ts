import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException } from "js-yaml";
import { problemInFile } from "../problem";
import type { Json } from "../record/row";
import type { Source } from "./source";
import { standsForTooMuch } from "./valueCount";
import { YamlCuts } from "./yamlCuts";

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
/** Lines are kept only for what may be a row: an item of a list in an object, which the parser may open twice. */
const DEEPEST_ROW = 3;

/** A file's YAML documents. The `yaml` package, which keeps a file's layout for targets, is too slow for many rows. */
export class YamlText {
  readonly documents: Json[];
  private readonly lines = new Map<unknown, number>();

  constructor({ text, file, warn }: Pick<Source, "text" | "file"> & Partial<Source>) {
    const opened: { line: number; position: number }[] = [];
    const cuts = new YamlCuts();
    try {
      this.documents = loadAll(text, undefined, {
        schema: SCHEMA,
        listener: (event, state) => {
          if (event === "open") return void opened.push({ line: state.line + 1, position: state.position });
          const { line = 1, position = 0 } = opened.pop() ?? {};
          this.note(state.result, line, opened.length);
          cuts.check(state, position);
        },
      }).filter((document) => document !== null && document !== undefined) as Json[];
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const { line } = error.mark;
      throw problemInFile(file, line + 1, `not valid YAML: ${error.reason}.${hintFor(text, line)}`);
    }
    if (text.includes("*") && standsForTooMuch(this.documents))
      throw problemInFile(file, undefined, "its aliases contain themselves, or stand for too many values.");
    if (warn) cuts.report(warn);
  }

  /** Where a value starts. Equal scalars share the first one's line. */
  lineOf(value: unknown): number {
    return this.lines.get(value) ?? 1;
  }

  private note(value: unknown, line: number, depth: number): void {
    if (depth <= DEEPEST_ROW && !this.lines.has(value)) this.lines.set(value, line);
  }
}

function hintFor(text: string, line: number): string {
  if (/[:-]\u00a0/.test(text)) return " The file has a no-break space where YAML needs a plain one.";
  return /: +([*!@`%]|[^\s"'{[].*: )/.test(text.split("\n", line + 1)[line] ?? "")
    ? ' Put quotes around a value that holds ": " or starts with a symbol.'
    : "";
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
