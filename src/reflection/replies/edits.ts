import type { Proposal } from "../../record/events";
import { clip } from "../../text/clip";
import { EDIT } from "./blocks";

const EVERY_EDIT = new RegExp(EDIT, "gi");

export function withoutEdits(written: string): string {
  return written.replace(EVERY_EDIT, "\n");
}

/** The parent with every edit in a text made, or a refusal if one can't be. Undefined if the text holds none. */
export function withEdits(parent: string, written: string): Proposal | undefined {
  const edits = parent.includes("<old>") ? [] : [...written.matchAll(EVERY_EDIT)];
  if (edits.length === 0) return undefined;
  if (/<\/(?:old|new)>|^[ \t]*<old>/im.test(withoutEdits(written)))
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
