import { hashOf } from "../hash";
import { problemInFile } from "../problem";
import type { Json, Row } from "../record/row";
import type { Entry } from "./source";

export interface Dataset {
  rows: Row[];
  warnings: string[];
}

/** Gives each row its id, and keeps the first of identical rows: scores are keyed by id. */
export function distinctRows(file: string, entries: readonly Entry[]): Dataset {
  const byId = new Map<string, Row & Entry>();
  let firstRepeat: { file: string; line: number; of: number } | undefined;
  for (const { value, line, file: own = file } of entries) {
    const id = hashOf(canonical(value));
    const earlier = byId.get(id);
    if (earlier) firstRepeat ??= { file: own, line, of: earlier.line };
    else byId.set(id, { id, value, file: own, line });
  }

  const rows = [...byId.values()];
  if (!firstRepeat) return { rows, warnings: [] };
  const cause =
    `this row repeats line ${firstRepeat.of}. ` +
    `Identical rows are kept once (${entries.length - rows.length} left out).`;
  return { rows, warnings: [problemInFile(firstRepeat.file, firstRepeat.line, cause).message] };
}

/** JSON with sorted keys. Saved runs hold ids made from this text, so it must not change. */
function canonical(value: Json): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  const members = Object.entries(value)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`);
  return `{${members.join(",")}}`;
}
