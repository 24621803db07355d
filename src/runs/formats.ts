import * as z from "zod";
import { problemInFile } from "../problem";
import type { Conditions } from "../record/conditions";
import { isRecord } from "../text/json";

// Only this file knows what earlier releases stored. All other code sees today's formats.

export const JOURNAL_FORMAT = 2;
export const SPLIT_FORMAT = 1;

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

export function migratedSplit(split: unknown, file: string): unknown {
  formatOf(split, SPLIT_FORMAT, file, "split");
  return split;
}

/**
 * A split files each verdict under a hash of its conditions, which can't be migrated. So this gives the same
 * conditions as a release of journal format 1 wrote them, unless they include a rule that it didn't have.
 */
export function earlierSpellingsOf(conditions: Conditions): Conditions[] {
  const spelt = Object.entries(conditions).flatMap(([key, value]): [string, string][] => {
    if (value === "1" && (key === "scorers" || key === "requestBuilder")) return [];
    return [[FORMAT_1_NAMES.find(([, own]) => own === key)?.[0] ?? key.replace(/^file:/, ""), value]];
  });
  return [Object.fromEntries(spelt)];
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
