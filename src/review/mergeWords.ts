import { hunksBetween } from "../text/lineDiff";
import { tokensOf } from "../text/sentences";
import { isBlank, withEdits, type Edit } from "./pieces";

/** A sentence with both rewordings of it, unless they change the same words or add words at the same place. */
export function mergeWords(base: string, mine: string, theirs: string): string | undefined {
  const own = wordEdits(base, mine);
  const others = wordEdits(base, theirs).filter(
    (edit) =>
      !own.some(({ start, end, text }) => start === edit.start && end === edit.end && text === edit.text),
  );
  const clash = (one: Edit, other: Edit): boolean =>
    (one.start < other.end && other.start < one.end) || (one.start === other.start && one.end === other.end);
  if (others.some((edit) => own.some((one) => clash(one, edit)))) return undefined;
  return withEdits(
    base,
    [...own, ...others].sort((one, other) => one.start - other.start || one.end - other.end),
  );
}

function wordEdits(before: string, after: string): Edit[] {
  const tokens = tokensOf(before);
  const offsets = [0];
  for (const token of tokens) offsets.push((offsets.at(-1) ?? 0) + token.length);
  const edits: Edit[] = [];
  for (const hunk of hunksBetween(tokens, tokensOf(after))) {
    const [start = 0, end = 0, previous] = [offsets[hunk.start], offsets[hunk.end], edits.at(-1)];
    const [text, between] = [hunk.lines.join(""), before.slice(previous?.end, start)];
    // A space that two phrases happen to share doesn't make them two changes.
    if (previous && isBlank(between)) Object.assign(previous, { end, text: previous.text + between + text });
    else edits.push({ start, end, text });
  }
  return edits;
}
