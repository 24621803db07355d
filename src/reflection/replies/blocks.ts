/** What a reply holds in tags, and what it says around them. */
export interface Blocks {
  /** By tag. Of several it is the last, since a model may try a draft first. */
  inside: Map<string, string>;
  edits: string[];
  rest: string;
}

/** A line break just inside a tag only sets the words apart. No edit reaches over the start of another. */
export const EDIT = /<old>\n?((?:(?!<old>)[^])*?)\n?<\/old>\s*<new>\n?((?:(?!<old>)[^])*?)\n?<\/new>/;
/** What stands between the tags where a model only repeats the form that it was asked for. */
const NO_CONTENT = /^[\s`.…]*(?:and[\s`]*)?$/;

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
    if (unclosed) blocks.inside.set(unclosed, reply.slice(from, end).replace(`</${unclosed}>`, ""));
    else blocks.rest += reply.slice(from, end);
    unclosed = undefined;
  };
  for (let found = next.exec(reply); found; found = next.exec(reply)) {
    const [tag, after] = [found[1]?.toLowerCase(), reply.slice(next.lastIndex)];
    const end = tag ? after.search(new RegExp(`</${tag}>`, "i")) : -1;
    const content = end < 0 ? after : after.slice(0, end);
    const place = { tag: tag ?? "", before: reply.slice(from, found.index), content, isClosed: end >= 0 };
    if (tag && isTalk(place, blocks.inside.has(tag))) continue;
    readUpTo(found.index);
    if (!tag) blocks.edits.push(found[0]);
    else if (tag !== textTag && (end < 0 || content.includes(`</${textTag}>`))) unclosed = tag;
    else {
      blocks.inside.set(tag, content);
      next.lastIndex += content.length + (end < 0 ? 0 : `</${tag}>`.length);
    }
    from = next.lastIndex;
  }
  readUpTo(reply.length);
  return blocks;
}

interface Opening {
  tag: string;
  /** Since the last block. */
  before: string;
  content: string;
  isClosed: boolean;
}

/**
 * Whether a tag is only spoken of. There are two signs that it is meant: it stands at a line's edge, and it is closed.
 * One is enough for the first such block, and it takes both to replace that.
 */
function isTalk({ tag, before, content, isClosed }: Opening, isSecond: boolean): boolean {
  if (NO_CONTENT.test(content)) return true;
  const startsLine = before.slice(before.lastIndexOf("\n") + 1).trim() === "";
  const isAtEdge = startsLine || /^[ \t]*\n/.test(content);
  // Where the tag opens again before it closes, the closing belongs to the later one.
  if (!startsLine && content.toLowerCase().includes(`<${tag}>`)) return true;
  return isSecond ? !(isAtEdge && isClosed) : !(isAtEdge || isClosed);
}
