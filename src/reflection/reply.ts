import type { Reply } from "../models/chatModel";
import type { Proposal } from "../record/events";
import { clip } from "../text/clip";
import { withLineFeeds } from "../text/decode";
import { names } from "../text/names";
import { withReplyEdits } from "./replyEdits";
import type { ReflectionRequest } from "./request";
import { withRewordings } from "./rewording";

/** Small models ignore the asked format, and introduce their answer instead: "Here is the improved prompt:". */
const INTRODUCTION =
  /^(?:[^\n]*\bhere(?:'s|’s| is| are)\b[^\n]*|[#*\s]*(?:(?:the|an?|my) )?(?:new|improved|revised|updated|better|proposed) (?:prompt|text|version|code|script)\b[^\n]*):\**[ \t]*\n/i;

/** They also hand back the tag that they were shown the parent in, or a misspelling of the asked one. */
const STRAY_TAG = /^<((?:current|prom|prop)[a-z_\d]*)>\s*([^]*?)\s*(?:<\/\1>)?$/i;
/** Shown a series of results, they go on writing more. */
const MADE_UP_RESULT = /^<result>\n(?:(?!<\/result>)[^])*^score: (?:(?!<\/result>)[^])*<\/result>\n*/gm;
const LABEL = /^[#*\s]*proposal\**:\**\s*/i;
const REASON = /^[#*\d. \t]*reason\b[^:\n]{0,20}:\**\s*(.*)/im;
const AFTER_REASON = /\**(?:new (?:rule|input)\**:|<old>)/i;
const ECHOED_FORM = /^what went wrong, in one sentence\W*/i;
const REASON_LENGTH = 400;
const ONLY_A_REASON = "The reply gave a reason, and no change in the form that was asked for.";

/** Finds the proposal in a reply: edits, else the asked tag, else a fence around it, else the reply itself. */
export function readProposal(
  reply: Reply,
  { tag, takesEdits, labels = [], rewords, alsoShown = [] }: Omit<ReflectionRequest, "text">,
  parent: string,
  allLabels: readonly string[] = [],
): Proposal {
  if (reply.cutOff) return { refusal: "The reply was cut off before its end." };
  const written = withLineFeeds(reply.text).replaceAll(`<${tag}> and </${tag}>`, "");
  const answer = parent.includes("<result>") ? written : written.replace(MADE_UP_RESULT, "");
  if (rewords) return withRewordings(parent, answer, labels, allLabels, alsoShown);
  const whole = tagged(answer, tag);
  const { reason, rest } = withoutReason(answer, tag, parent);
  // A small model often ends a rule on a label that none of its rows had.
  const strays = (line: string): boolean =>
    labels.length > 0 &&
    !labels.some((label) => names(line, label)) &&
    allLabels.some((label) => names(line, label));
  const edited = takesEdits && whole === undefined ? withReplyEdits(parent, answer, strays) : undefined;
  if (edited) return "text" in edited ? { ...edited, reason: reason === "..." ? undefined : reason } : edited;
  const text = withoutBlankEdges(withoutWrapping(whole ?? rest, parent));
  if (text === "") return { refusal: reason === undefined ? "The reply held no text." : ONLY_A_REASON };
  // After a reason, loose words that share nothing with the parent are more of the reason.
  const isTalk =
    reason !== undefined &&
    whole === undefined &&
    text === withoutBlankEdges(rest) &&
    !text.includes(firstLine(parent) ?? "");
  return isTalk ? { refusal: ONLY_A_REASON } : { text, reason };
}

/** Inside a proposal such a line is the proposal's own, and so it is in a bare reply if the parent has one. */
function withoutReason(answer: string, tag: string, parent: string): { reason?: string; rest: string } {
  const [head = ""] = answer.split(new RegExp(`<${tag}>|^\`{3}`, "im"), 1);
  const found = REASON.exec(head);
  if (!found || parent.includes(found[0].trim())) return { rest: answer };
  const [reason = ""] = (found[1] ?? "").split(AFTER_REASON, 1);
  return {
    reason: clip(reason.replace(ECHOED_FORM, "").trim(), REASON_LENGTH),
    rest: answer.replace(found[0], ""),
  };
}

/** The last tagged block, since a model may try a draft first. One that stops by itself may omit the closing tag. */
function tagged(reply: string, tag: string): string | undefined {
  const blocks = reply.split(new RegExp(`<${tag}>`, "i")).slice(1);
  const closing = new RegExp(`</${tag}>`, "i");
  return (blocks.findLast((block) => closing.test(block)) ?? blocks.at(-1))?.split(closing, 1)[0];
}

function withoutWrapping(answer: string, parent: string): string {
  const text = withoutBlankEdges(answer);
  // What looks like wrapping is the user's own if the parent starts the same way.
  if (parent.trim() !== "" && firstLine(text) === firstLine(parent)) return text;
  const [, stray = "", inner] = STRAY_TAG.exec(text) ?? [];
  if (inner !== undefined && !parent.includes(`<${stray}>`)) return withoutWrapping(inner, parent);
  if (LABEL.test(text)) return withoutWrapping(text.replace(LABEL, ""), parent);
  const introduction = INTRODUCTION.exec(text)?.[0] ?? "";
  const rest = withoutBlankEdges(text.slice(introduction.length));
  const lines = rest.split("\n");
  const end = closingFence(lines);
  // Words after the fence are a sign-off only if words before it were an introduction.
  return end !== undefined && (introduction !== "" || end === lines.length - 1)
    ? lines.slice(1, end).join("\n")
    : rest;
}

/** Where a fence that opens on the first line closes. Models nest fences of one length, so it is the last one. */
function closingFence(lines: readonly string[]): number | undefined {
  const fence = /^(`{3,}|~{3,})[\w+#.-]*\s*$/.exec(lines[0] ?? "")?.[1];
  const end = lines.findLastIndex((line) => line.trim() === fence);
  return end > 0 ? end : undefined;
}

function withoutBlankEdges(text: string): string {
  return text.replace(/^(?:[ \t]*\n)+/, "").trimEnd();
}

function firstLine(text: string): string | undefined {
  return text.trim().split("\n", 1)[0];
}
