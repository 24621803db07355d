import { Problem, problemInFile } from "../problem";
import { lineAt } from "../text/lines";
import { isLikelyPrompt } from "./likely";
import type { StringValue } from "./outline";
import { foundString, promptAt, type FoundString } from "./promptAt";
import { labelOf, type Target } from "./target";
import type { TargetFile } from "./targetFile";

const MOST_ITEMS = 10;

/** The strings of a file that are likely to be prompts. Throws if the file can't be read at all. */
export function promptsIn(reader: TargetFile, source: string): FoundString[] {
  const found = reader.inOutline(source, "", (outline, names) => {
    const keyEnds = new Set(outline.entries.map(({ key }) => key?.end));
    const all = outline.strings(
      ({ start, end }) => !keyEnds.has(end) && /\s|\P{ASCII}/u.test(source.slice(start, end)),
    );
    const likely = all.filter((value) => isLikelyPrompt(reader.file, value));
    return (outline.takesShortNames ? likely : withoutRows(likely)).map((value) =>
      foundString(reader.file, source, names, value, all),
    );
  });
  return found ?? [];
}

/** In a data file, one field of many items of a list is a dataset's column, unless they are tools. */
function withoutRows(values: readonly StringValue[]): StringValue[] {
  const fields = values.map(
    (value) =>
      value
        .uses?.()[0]
        ?.names.filter((name) => !/^\d+$/.test(name))
        .join(".") ?? "",
  );
  const counts = new Map<string, number>();
  for (const field of fields) counts.set(field, (counts.get(field) ?? 0) + 1);
  return values.filter(
    (_, at) => fields[at]?.startsWith("description") || (counts.get(fields[at] ?? "") ?? 0) <= MOST_ITEMS,
  );
}

/** The string that `FILE:LINE` names, as a target that outlives a change of its line. @param line from 1 */
export function targetOnLine(reader: TargetFile, source: string, line: number): Target {
  const lines = source.split("\n");
  const refusal = (cause: string): Problem => problemInFile(reader.file, line, cause);
  if (line < 1 || line > lines.length) throw refusal("there is no such line.");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  const end = start + (lines[line - 1]?.length ?? 0);
  const starting = promptsIn(reader, source).filter((one) => start <= one.start && one.start <= end);
  const at = Math.min(end, start + Math.max(0, source.slice(start, end).search(/\S/)) + 1);
  const { sure, string, near, problem } = promptAt(reader, source, { start: at, end: at });
  const meant = starting.length > 0 ? starting : near;
  const target = meant.length > 1 ? undefined : (meant[0]?.target ?? sure ?? string?.target);
  if (target) return target;
  if (problem) throw problem;
  if (meant.length === 0) throw refusal(reader.whyUnread ?? "there is no string on this line.");
  const specs = meant.map(({ target, start }) => specOf(target, lineAt(source, start) + 1));
  throw refusal(
    `this could mean several strings: ${specs.join(", ")}. Name one, or give it a line of its own.`,
  );
}

/** How the command line names a target. @param line where it starts, from 1 */
export function specOf(target: Target, line: number): string {
  return (target.literal ?? target.anchor) ? `${target.file}:${line}` : labelOf(target);
}
