import type { Components } from "../record/events";
import { hunksBetween, withHunks, type Hunk } from "../text/lineDiff";
import { statementsOf } from "../text/statements";

/** The smallest change that can be kept or dropped by itself: one line or example added, removed or replaced. */
export interface Edit extends Hunk {
  component: string;
  /** It stands where nothing was removed. */
  isAddition: boolean;
}

export function editsBetween(before: Components, after: Components): Edit[] {
  return Object.entries(before).flatMap(([component, text]) =>
    hunksBetween(statementsOf(text), statementsOf(after[component] ?? "")).flatMap((hunk) =>
      lineByLine(hunk).map((part) => ({ ...part, component, isAddition: hunk.start === hunk.end })),
    ),
  );
}

/** @param edits some of those that `editsBetween` gave for `base`, in their order */
export function withEdits(base: Components, edits: readonly Edit[]): Components {
  return Object.fromEntries(
    Object.entries(base).map(([name, text]) => [
      name,
      withHunks(
        statementsOf(text),
        edits.filter(({ component }) => component === name),
      ).join("\n"),
    ]),
  );
}

export function addedText({ lines }: Hunk): string {
  return lines.join("\n").trim();
}

function lineByLine({ start, end, lines }: Hunk): Hunk[] {
  if (end - start === 1 && lines.length === 1) return [{ start, end, lines }];
  const removals = Array.from({ length: end - start }, (_, at) => ({
    start: start + at,
    end: start + at + 1,
    lines: [],
  }));
  // A blank line goes with the line below it, and at the end with the one above.
  const groups: string[][] = [];
  const lastWithText = lines.findLastIndex((line) => line.trim() !== "");
  lines.forEach((line, at) => {
    if (at === 0 || (lines[at - 1]?.trim() !== "" && at <= lastWithText)) groups.push([]);
    groups.at(-1)?.push(line);
  });
  return [...removals, ...groups.map((group) => ({ start: end, end, lines: group }))];
}
