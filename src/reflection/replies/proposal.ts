import { CUT_OFF } from "../../engine/ports";
import type { Reply } from "../../models/chatModel";
import type { Proposal } from "../../record/events";
import { clip } from "../../text/clip";
import { withLineFeeds } from "../../text/decode";
import { withoutBlankEdges } from "../../text/lines";
import type { ReflectionRequest } from "../prompts/revision";
import { withEdits } from "./edits";

const REASON_LENGTH = 1000;

/** Reads a reply: a whole text in the asked tag, else exact edits, else a text that stands alone. No part of it is cut. */
export function readProposal(
  reply: Reply,
  { tag, rows }: Omit<ReflectionRequest, "text">,
  parent: string,
): Proposal {
  if (reply.cutOff) return { refusal: CUT_OFF };
  // A model may repeat the form that it was asked for.
  const answer = withLineFeeds(reply.text).replaceAll(`<${tag}> and </${tag}>`, "");
  const { inside: whole, outside } = tagged(answer, tag);
  const { inside: diagnosis, outside: withDoubts } = tagged(outside, "diagnosis");
  const { inside: doubted = "", outside: rest } = tagged(withDoubts, "doubt");

  const isTalk = diagnosis !== undefined;
  const read =
    whole === undefined
      ? (withEdits(parent, rest) ?? untagged(rest, parent, isTalk, tag))
      : ((/^\s*<old>/.test(whole) ? withEdits(parent, whole) : undefined) ??
        wholeText(unfenced(whole, parent), parent));
  const doubts = numbersIn(doubted).flatMap((number) => {
    const row = rows[number - 1];
    return row ? { rowId: row.id, file: row.file, line: row.line } : [];
  });
  const proposal = { ...read, ...(doubts.length > 0 && { doubts }) };
  if ("refusal" in proposal) return proposal;
  const reason = clip(
    (diagnosis ?? (whole === undefined ? "" : rest)).replace(/\s+/g, " ").trim(),
    REASON_LENGTH,
  );
  return { ...proposal, ...(reason && { reason }) };
}

/** Those that open a line as a list. A model may add its reasons, and a number in them names no row. */
function numbersIn(doubted: string): number[] {
  const lists = doubted.replace(/\([^()]*\)/g, "").match(/(?:^|;)(?:[\d \t,&#*[\]-]|\b(?:rows?|and)\b)+/gim);
  return [...new Set(lists?.join(" ").match(/\d+/g))].map(Number);
}

/** The last such block, since a model may try a draft first. One that stops by itself may omit the closing tag. */
function tagged(text: string, tag: string): { inside?: string; outside: string } {
  const [before = "", ...blocks] = text.split(new RegExp(`<${tag}>`, "i"));
  const parts = blocks.map((block) => block.split(new RegExp(`</${tag}>`, "i")));
  const [inside] = parts.findLast(({ length }) => length > 1) ?? parts.at(-1) ?? [];
  return { inside, outside: [before, ...parts.flatMap((part) => part.slice(1))].join("") };
}

/** Without tags, the text is the one fenced block of the reply, or else all of it. */
function untagged(reply: string, parent: string, isTalk: boolean, tag: string): Proposal {
  const [, , fenced] = (!parent.includes("```") && /^(```+)[\w+#.-]*\n([^]*)\n\1[ \t]*$/m.exec(reply)) || [];
  const isIntroduced = /^\s*(?:```|.*:\**\s*\n\s*```)/.test(reply);
  if (fenced !== undefined && (isTalk || isIntroduced)) return wholeText(fenced, parent);
  if (isTalk) return { refusal: `The reply had no new text between <${tag}> and </${tag}>.` };
  return wholeText(reply, parent);
}

/** A fence around all of it is wrapping, unless the parent starts with one too. */
function unfenced(text: string, parent: string): string {
  const [, fence = "", inner] = /^\s*(```+)[\w+#.-]*\n([^]*)\n\1\s*$/.exec(text) ?? [];
  return inner === undefined || parent.trimStart().startsWith(fence) ? text : inner;
}

/** A proposal must drop into its parent's place, with the same white space around it. */
function wholeText(written: string, parent: string): Proposal {
  const isOneLine = !parent.trim().includes("\n");
  const text = withoutBlankEdges(written.includes("\n") && !isOneLine ? written : written.trim());
  if (text === "") return { refusal: "The reply held no text." };
  const [before = ""] = (isOneLine ? /^\s*/ : /^(?:[ \t]*\n)*/).exec(parent) ?? [];
  return { text: before + text + parent.slice(parent.trimEnd().length) };
}
