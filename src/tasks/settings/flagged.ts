import * as z from "zod";

/** The parts of `gepa --help`. Each command takes some of them. */
export type FlagGroup = "task" | "scoring" | "rows" | "stops" | "search" | "run";

interface Flag {
  group: FlagGroup;
  /** What help calls the value of a flag that takes text. */
  value?: "file" | "command" | "name";
}

export const FLAGS = z.registry<Flag>();

/** Gives a setting a flag of its own name: `--max-length` for `maxLength`. An object gives one to each of its keys. */
export function flagged<Schema extends z.ZodType>(
  group: FlagGroup,
  schema: Schema,
  value?: Flag["value"],
): Schema {
  FLAGS.add(schema, { group, value });
  return schema;
}
