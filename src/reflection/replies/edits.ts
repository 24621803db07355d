import type { Proposal } from "../../record/events";
import { clip } from "../../text/clip";

/** A line break just inside a tag only sets the words apart. */
const EDIT = /<old>\n?([^]*?)\n?<\/old>\s*<new>\n?([^]*?)\n?<\/new>/g;

/** The parent with every edit of a reply made, or a refusal if one can't be. Undefined if the reply holds none. */
export function withEdits(parent: string, reply: string): Proposal | undefined {
  const edits = parent.includes("<old>") ? [] : [...reply.matchAll(EDIT)];
  if (edits.length === 0) return undefined;
  if (edits.length !== reply.split("<old>").length - 1)
    return { refusal: "An <old> has no <new> after it, so no edit was made." };
  let text = parent;
  for (const [, old = "", next = ""] of edits) {
    const [before = "", after, further] = text.split(old);
    if (old === "" || after === undefined || further !== undefined)
      return {
        refusal: `No edit was made, since these words are not in the text exactly once: ${clip(old, 200)}`,
      };
    text = before + next + after;
  }
  return text.trim() === "" ? { refusal: "The edits left no text." } : { text };
}
