/** A line that only leads up to what follows: a caption, a heading or an opening tag. */
const LEADS_UP = /(?::|^\s*<\w[^<>]*>|^#+ .*)\s*$/;
const OPENS_PROMPT = /^[ \t#]*(?:system|developer)\s*:\s*$/i;
const FENCE = /^\s*(?:"""|(?:```|~~~)\w*)\s*$/;
const CAPTION = /^\p{L}[\p{L} ]{0,30}:/u;

/** A text with a block of examples above the place where the row goes, and the lines that lead up to it. */
export function withBlock(text: string, block: string, slots: readonly string[]): string {
  const lines = text.trimEnd().split("\n");
  const inside = insideBlocks(lines);
  let at = lineOfRow(lines, slots) ?? lastParagraph(lines);
  const above = (): number => lines.slice(0, at).findLastIndex((line) => line.trim() !== "");
  const leadsUp = (): boolean => at < lines.length && above() > 0 && LEADS_UP.test(lines[above()] ?? "");
  while (inside[at] || leadsUp()) at = above();
  const below = lines.slice(at).join("\n");
  const parts = [lines.slice(0, at).join("\n").trimEnd(), block, below.replace(/^\s*\n/, "")];
  return parts.filter(Boolean).join("\n\n") + text.slice(text.trimEnd().length);
}

/** The first placeholder that stands alone or after a caption, since one in a sentence is more often a name. */
function lineOfRow(lines: readonly string[], slots: readonly string[]): number | undefined {
  const standsApart = (line: string): boolean => {
    const bare = line.replace(/(?:["'`,\s]|<\/\w+>)+$/, "");
    return slots.some((slot) => bare.endsWith(slot) && !/[\p{L},] *$/u.test(bare.slice(0, -slot.length)));
  };
  return [
    lines.findIndex(standsApart),
    lines.findLastIndex((line) => slots.some((slot) => line.includes(slot))),
  ].find((at) => at >= 0);
}

/**
 * A prompt that ends in examples reads as a text to go on with, and a model then loses sight of the instruction.
 * So the last paragraph stays last, unless it is itself the last of the author's own examples.
 */
function lastParagraph(lines: readonly string[]): number {
  const at = lines.findLastIndex((line) => line.trim() === "" || OPENS_PROMPT.test(line)) + 1;
  const [caption] = CAPTION.exec(lines[at] ?? "") ?? [];
  return caption && lines.slice(0, at).some((line) => line.startsWith(caption)) ? lines.length : at;
}

/** For each line, whether a fence, a tag or a bracket that opened on an earlier line is still open. */
function insideBlocks(lines: readonly string[]): boolean[] {
  const inside = lines.map(() => false);
  const open: { at: number; closer: string }[] = [];
  let fence: number | undefined;
  lines.forEach((written, at) => {
    const line = written.trim();
    if (FENCE.test(line)) {
      if (fence !== undefined) inside.fill(true, fence + 1, at + 1);
      fence = fence === undefined ? at : undefined;
    }
    if (fence !== undefined) return;
    const closed = open.findLastIndex(({ closer }) =>
      closer.length > 1 ? line.endsWith(closer) : line.startsWith(closer),
    );
    const [block] = closed < 0 ? [] : open.splice(closed);
    // A tag around the first lines is often the message itself, which the examples must not leave.
    if (block && !(block.at === 0 && block.closer.length > 1)) inside.fill(true, block.at + 1, at + 1);
    const tag = /^<([\w-]+)[^<>]*>(?!.*<\/\1>)/.exec(line)?.[1];
    const closer = tag ? `</${tag}>` : { "{": "}", "[": "]" }[line.slice(-1)];
    if (closer) open.push({ at, closer });
  });
  return inside;
}
