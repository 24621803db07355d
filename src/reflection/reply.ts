import type { Proposal } from "../engine/ports";
import type { Reply } from "../models/chatModel";
import { withLineFeeds } from "../text/decode";

/** Small models ignore the asked format, and introduce their answer instead: "Here is the improved prompt:". */
const INTRODUCTION =
  /^(?:[^\n]*\bhere(?:'s|’s| is| are)\b[^\n]*|[#*\s]*(?:(?:the|an?|my) )?(?:new|improved|revised|updated|better|proposed) (?:prompt|text|version|code|script)\b[^\n]*):\**[ \t]*\n/i;

/** Finds the proposed text in a reply: in the asked tag, else in a fence around it, else the reply itself. */
export function readProposal(reply: Reply, tag: string, parent: string): Proposal {
  if (reply.cutOff) return { refusal: "The reply was cut off before its end." };
  const whole = withLineFeeds(reply.text);
  const text = withoutBlankEdges(withoutWrapping(tagged(whole, tag) ?? whole, parent));
  return text === "" ? { refusal: "The reply held no text." } : { text };
}

/** The last tagged block, since a model may try a draft first. One that stops by itself may omit the closing tag. */
function tagged(reply: string, tag: string): string | undefined {
  const withoutEcho = reply.replaceAll(`<${tag}> and </${tag}>`, "");
  const blocks = withoutEcho.split(new RegExp(`<${tag}>`, "i")).slice(1);
  const closing = new RegExp(`</${tag}>`, "i");
  return (blocks.findLast((block) => closing.test(block)) ?? blocks.at(-1))?.split(closing, 1)[0];
}

function withoutWrapping(answer: string, parent: string): string {
  const text = withoutBlankEdges(answer);
  // What looks like wrapping is the user's own if the parent starts the same way.
  if (parent.trim() !== "" && firstLine(text) === firstLine(parent)) return text;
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
