import { CUT_OFF } from "../../engine/ports";
import type { Reply } from "../../models/chatModel";
import type { Proposal } from "../../record/events";
import { clip } from "../../text/clip";
import { withLineFeeds } from "../../text/decode";
import { withoutBlankEdges } from "../../text/lines";
import { asTyped } from "../../text/words";
import type { ReflectionRequest } from "../prompts/revision";
import { blocksIn, type Blocks } from "./blocks";
import { doubtedNumbers } from "./doubts";
import { withEdits, withoutEdits } from "./edits";

const REASON_LENGTH = 1000;
const BOTH_FORMS = "The reply gave both edits and new text beside them. Give only one of the two.";
/** A small model may head the parts of its reply where it was asked to tag them. */
const HEADED_DIAGNOSIS = /^[\s#*]*diagnosis\**[:\n]/i;
const DECLINES = /^\s*(?:(?:I'm|I am) (?:sorry|unable)|sorry|I (?:can't|cannot|won't))\b/i;
/** A line in brackets or between ellipses. */
const ASIDE = /^[ \t*_]*(?:[[(]|<!--|\.{3}|…).{0,200}(?:[\])]|-->|\.{3}|…)[ \t*_.]*$/gm;
/** An aside that speaks of the prompt's own parts stands for text that was left out. One on the model's input does not. */
const OF_THE_PROMPT =
  /\b(?:rest|remainder) (?:of the prompt|is|stays|remains|unchanged)\b|\b(?:remaining|existing|other|previous|original) (?:rules|instructions|examples|sections) (?:here|(?:\w+ )?(?:unchanged|omitted|the same|as before))\b|(?:\.{3}|…).*\b(?:unchanged|omitted|as before)\b/i;
/** Lines that hold no text of a prompt: a fence, a tag, a number or a caption. */
const WRAPPING = /^(?:[^\p{L}\n]*|```\w*|[ \t]*<\/?\w+>[ \t]*|.*:\**)$/gmu;

/** Reads a reply: exact edits or a whole text in the asked tag, else a text that stands alone. No part of it is cut. */
export function readProposal(
  reply: Reply,
  { tag, rows }: Omit<ReflectionRequest, "text">,
  parent: string,
): Proposal {
  if (reply.cutOff) return { refusal: CUT_OFF };
  const blocks = blocksIn(withLineFeeds(reply.text), tag, ["diagnosis", "doubt"]);
  const { inside, rest } = blocks;
  const doubts = doubtedNumbers(inside.get("doubt") ?? "", rows.length).flatMap((number) => {
    const row = rows[number - 1];
    return row ? { rowId: row.id, file: row.file, line: row.line } : [];
  });
  const proposal = { ...textIn(blocks, tag, parent), ...(doubts.length > 0 && { doubts }) };
  if ("refusal" in proposal) return proposal;
  const said = inside.get("diagnosis") ?? (inside.has(tag) ? rest : "");
  const reason = clip(said.replace(/\s+/g, " ").trim(), REASON_LENGTH);
  return { ...proposal, ...(reason && { reason }) };
}

function textIn({ inside, edits, rest }: Blocks, tag: string, parent: string): Proposal {
  const whole = inside.get(tag);
  const edited = withEdits(parent, [rest, ...edits].join(""));
  if (whole === undefined) {
    const isTalk = inside.has("diagnosis") || (HEADED_DIAGNOSIS.test(rest) && !HEADED_DIAGNOSIS.test(parent));
    // A parent that holds <old> takes no edits, and what stands around them is no whole text.
    return edited ?? untagged(edits.length > 0 ? "" : rest, parent, isTalk, tag);
  }
  if (whole.toLowerCase().includes(`<${tag}>`))
    return { refusal: `The new text holds <${tag}> itself, so it is unclear where it starts and ends.` };
  const editedInside = withEdits(parent, whole);
  if (editedInside && "text" in editedInside && withoutEdits(whole).replace(WRAPPING, "").trim() !== "")
    return { refusal: BOTH_FORMS };
  const given = editedInside ?? wholeText(unfenced(whole, parent), parent);
  if (!edited) return given;
  // Beside edits, the tags may hold only a note that the rest stays, or the text that the edits make.
  const isNote = "refusal" in given && !editedInside && !whole.trim().includes("\n");
  if (isNote || ("text" in edited && "text" in given && edited.text === given.text)) return edited;
  return { refusal: BOTH_FORMS };
}

/** Without tags, the text is the one fenced block of the reply, or else all of it. */
function untagged(reply: string, parent: string, isTalk: boolean, tag: string): Proposal {
  const [, , fenced] = (!parent.includes("```") && /^(```+)[\w+#.-]*\n([^]*)\n\1[ \t]*$/m.exec(reply)) || [];
  const isIntroduced = /^\s*(?:```|.*:\**\s*\n\s*```)/.test(reply);
  if (fenced !== undefined && (isTalk || isIntroduced)) return wholeText(fenced, parent);
  if (isTalk || reply.toLowerCase().includes(`<${tag}>`) || DECLINES.test(asTyped(reply)))
    return { refusal: `The reply had no new text between <${tag}> and </${tag}>.` };
  return wholeText(reply, parent);
}

/** A fence around all of it is wrapping, unless the parent starts with one too, or it closes before the end. */
function unfenced(text: string, parent: string): string {
  const [, fence = "", inner] = /^\s*(```+)[\w+#.-]*\n([^]*)\n\1\s*$/.exec(text) ?? [];
  if (inner === undefined || parent.trimStart().startsWith(fence)) return text;
  const nextFence = inner.split("\n").find((line) => line.startsWith(fence));
  return nextFence?.trim() === fence ? text : inner;
}

/** A proposal must drop into its parent's place, with the same white space around it. */
function wholeText(written: string, parent: string): Proposal {
  const isOneLine = !parent.trim().includes("\n");
  const text = withoutBlankEdges(written.includes("\n") && !isOneLine ? written : written.trim());
  if (text === "") return { refusal: "The reply held no text." };
  const standIn = text
    .match(ASIDE)
    ?.find((line) => OF_THE_PROMPT.test(line) && !parent.includes(line.trim()));
  if (standIn)
    return { refusal: `The new text leaves a part out. Write it in full, in place of: ${standIn.trim()}` };
  const [before = ""] = (isOneLine ? /^\s*/ : /^(?:[ \t]*\n)*/).exec(parent) ?? [];
  return { text: before + text + parent.slice(parent.trimEnd().length) };
}
