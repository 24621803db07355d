/** What a reply holds in tags, and what it says around them. */
export interface Blocks {
  /** By tag. Of several it is the last, since a model may try a draft first. */
  inside: Map<string, string>;
  edits: string[];
  rest: string;
}

/** A line break just inside a tag only sets the words apart. An `<old>` before the nearest one is only talk of it. */
export const EDIT = /<old>\n?((?:(?!<old>)[^])*?)\n?<\/old>\s*<new>\n?([^]*?)\n?<\/new>/;

/**
 * Reads from left to right, so that a tag inside a block or an edit is only text.
 * @param textTag a block of it that is never closed runs to the end. Any other then stops at the next block.
 */
export function blocksIn(reply: string, textTag: string, otherTags: readonly string[]): Blocks {
  const blocks: Blocks = { inside: new Map(), edits: [], rest: "" };
  const next = new RegExp(`<(${[textTag, ...otherTags].join("|")})>|${EDIT.source}`, "gi");
  let from = 0;
  let unclosed: string | undefined;
  const readUpTo = (end: number): void => {
    if (unclosed) blocks.inside.set(unclosed, reply.slice(from, end));
    else blocks.rest += reply.slice(from, end);
    unclosed = undefined;
  };
  for (let found = next.exec(reply); found; found = next.exec(reply)) {
    const [tag, after] = [found[1]?.toLowerCase(), reply.slice(next.lastIndex)];
    if (tag && isMentioned(reply.slice(from, found.index), after)) continue;
    readUpTo(found.index);
    const end = tag ? after.search(new RegExp(`</${tag}>`, "i")) : -1;
    if (!tag) blocks.edits.push(found[0]);
    else if (end < 0 && tag !== textTag) unclosed = tag;
    else {
      blocks.inside.set(tag, end < 0 ? after : after.slice(0, end));
      next.lastIndex += end < 0 ? after.length : end + `</${tag}>`.length;
    }
    from = next.lastIndex;
  }
  readUpTo(reply.length);
  return blocks;
}

/** A tag in the middle of a sentence is talk of the form. One that opens a block has a line's edge or a caption by it. */
function isMentioned(before: string, after: string): boolean {
  const lead = before
    .slice(before.lastIndexOf("\n") + 1)
    .replaceAll("*", "")
    .trim();
  return /[^:.>]$/.test(lead) && /^[ \t]*\S/.test(after);
}
