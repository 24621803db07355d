import * as z from "zod";
import { checksOf, matchingName, textOfValue, valueAt, type Columns } from "../datasets/columns";
import { plainOf } from "../datasets/split";
import { hashOf } from "../hash";
import { problemInFile } from "../problem";
import { fieldsOf, type Row } from "../record/row";
import { isRecord } from "../text/json";

// Only this file knows what earlier releases stored. All other code sees today's formats.

export const JOURNAL_FORMAT = 2;
export const SPLIT_FORMAT = 2;

/** A journal's first line as today's format has it. */
export function migratedHeader(line: unknown, file: string): unknown {
  return formatOf(line, JOURNAL_FORMAT, file, "run") === 1 ? headerFromFormat1(line) : line;
}

/** An event as today's format has it. A resumed run appends to its old journal, so any line may be of either. */
export function migratedEvent(line: unknown): unknown {
  const event = isRecord(line) && isRecord(line.event) ? line.event : {};
  const { candidate } = event;
  if (!isRecord(candidate) || (candidate.origin !== "trim" && candidate.origin !== "prune")) return line;
  // A trimmed candidate's last parent is the proposal that it was cut from.
  const parents = z.array(z.string()).parse(candidate.parents).slice(-1);
  return {
    ...(line as object),
    event: { ...event, candidate: { ...candidate, origin: "shortened", parents } },
  };
}

/** A task that was saved with a run, without the settings that are gone since. */
export function migratedTask(task: unknown): unknown {
  if (!isRecord(task) || !isRecord(task.search)) return task;
  const gone = ["smallEdits", "trim", "prune", "copyGuard"];
  const search = Object.entries(task.search).filter(([name]) => !gone.includes(name));
  return { ...task, search: Object.fromEntries(search) };
}

/**
 * A split as a record of today's format. No columns stand for format 1's own keys.
 * Its verdicts are left behind, since their conditions lack the endpoint and the project's files.
 */
export function migratedSplit(split: unknown, file: string): unknown {
  if (formatOf(split, SPLIT_FORMAT, file, "split") !== 1) return split;
  const { sealed, searched, tries } = z
    .object({
      sealed: z.array(z.string()),
      searched: z.array(z.string()),
      tries: z.array(z.object({ seed: z.string(), sealed: z.number() })),
    })
    .parse(split);
  return {
    format: SPLIT_FORMAT,
    sides: [{ columns: [], sealed, searched }],
    tries: tries.map(({ seed, sealed: of }, after) => {
      // It kept no finalists, and took every new seed for one that had been accepted.
      const finalist = tries[after + 1]?.seed;
      return { id: "", after, seed, finalist, columns: [], keys: sealed.slice(0, of), of };
    }),
  };
}

/**
 * What a split of format 1 may know a row by: its input, or with none all its columns.
 * A column may have been added since, so those that are empty, or not sent, are also tried without.
 */
export function format1KeysOf(
  row: Row,
  { input, expected, mustPass }: Columns & { mustPass: string },
  sent: readonly string[],
): string[] {
  const cell = valueAt(row.value, input);
  if (cell !== undefined) return [hashOf(plainOf(textOfValue(cell)))];
  const fields = fieldsOf(row)
    .filter(([name]) => !matchingName([name], expected) && !matchingName([name], mustPass))
    .filter(([name]) => name !== "checks" || checksOf(row).length === 0);
  const choices = [
    fields,
    fields.filter(([, text]) => text !== "" && text !== "null"),
    fields.filter(([name]) => matchingName(sent, name)),
  ];
  const lines = choices.map((some) => some.map(([name, text]) => `${name.trim().toLowerCase()}: ${text}`));
  return [...new Set(lines.map((some) => hashOf(plainOf(some.sort().join("\n")))))];
}

/** Format 1 named conditions by these phrases, a file of rows by `the rows of FILE`, and any other file by itself. */
const FORMAT_1_NAMES = [
  ["the evaluator", "evaluator"],
  ["the task's columns, variables or messages", "request"],
  ["the task model", "taskModel"],
  ["the critic", "critic"],
  ["the seed", "seed"],
  ["which rows are sealed", "sealedRows"],
] as const;

function headerFromFormat1(line: unknown): unknown {
  const header = z.looseObject({ conditions: z.record(z.string(), z.string()).default({}) }).parse(line);
  const keyOf = (name: string): string =>
    FORMAT_1_NAMES.find(([phrase]) => phrase === name)?.[1] ??
    name.replace(/^(the rows of )?/, (rows) => (rows ? "rows:" : "file:"));
  const conditions = Object.fromEntries(
    Object.entries(header.conditions).flatMap(([name, hash]) =>
      name === "the strategy" ? [] : [[keyOf(name), hash]],
    ),
  );
  return {
    ...header,
    definition: migratedTask(header.definition),
    conditions: { ...conditions, scorers: "1", ...(conditions.taskModel && { requestBuilder: "1" }) },
    inputs: Object.keys(conditions).flatMap((key) => /^(?:rows|file):([^]*)/.exec(key)?.[1] ?? []),
  };
}

/** Throws if a later release wrote it. */
function formatOf(value: unknown, known: number, file: string, kind: "run" | "split"): number {
  const { format } = z.object({ format: z.number() }).parse(value);
  if (format <= known) return format;
  throw problemInFile(
    file,
    undefined,
    `a newer version saved this ${kind} (format ${format}). Update to open it.`,
  );
}
