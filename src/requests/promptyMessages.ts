import { conversationIn, isSystemTurn } from "../datasets/conversation";
import type { Message } from "../models/chatModel";
import { problemInFile } from "../problem";
import type { Json } from "../record/row";
import { parsedJson } from "../text/json";
import { ROLE_LINE } from "./keptParts";

const IMAGE = /!\[[^\]\n]*\]\(([^\s)]+)[^)\n]*\)/;
/** Stands on both sides of an input that is no text. Unicode keeps this code point for such use inside a program. */
const MARK = "\uFDD0";

/** The first generation trims each message, and sends a Markdown image as an image. */
export function olderMessagesIn(rendered: string, file: string): Message[] {
  return sectionsIn(rendered).map(({ role, written }) => withImages(role, written.trim(), file));
}

/** The second puts a thread's turns or an image where its placeholder was, and goes on in the role that it left. */
export function newerMessagesIn(rendered: string): Message[] {
  const messages: Message[] = [];
  for (const { role, written } of sectionsIn(rendered.replace(/\r\n?/g, "\n"))) {
    const pieces = written.split(MARK);
    pieces.forEach((piece, at) => {
      const content = pieces.length > 1 ? piece.trim() : piece.replace(/^\n+|\n+$/g, "");
      if (at % 2 === 1) addInput(messages, parsedJson(piece));
      else if (content) messages.push({ role, content });
    });
  }
  return messages;
}

/** What a template prints for an input of this kind. */
export function markedInput(kind: Json | undefined, value: Json): Json {
  if (kind !== "thread" && kind !== "image") return value;
  const input = kind === "thread" ? value : { image: value };
  return MARK + JSON.stringify(input).replaceAll(MARK, "\\ufdd0") + MARK;
}

/** To the Responses API, Prompty sends all the system messages as one. */
export function withOneSystemTurn(messages: readonly Message[]): Message[] {
  const content = messages.filter(isSystemTurn).map((turn) => turn.content);
  const others = messages.filter((turn) => !isSystemTurn(turn));
  return content.length > 0 ? [{ role: "system", content: content.join("\n\n") }, ...others] : others;
}

/** A line such as `user:` starts a message. Prompty looks for them after rendering, so that a loop can write some. */
function sectionsIn(rendered: string): { role: Message["role"]; written: string }[] {
  return ["system", ...rendered.split(ROLE_LINE)].flatMap((name, at, all) => {
    const written = all[at + 1] ?? "";
    if (at % 2 === 1 || written.trim() === "") return [];
    const role = (["user", "assistant", "developer"] as const).find((one) => one === name.toLowerCase());
    return { role: role ?? "system", written };
  });
}

function addInput(messages: Message[], input: unknown): void {
  const { turns = [], answer } = conversationIn(input) ?? {};
  messages.push(...turns, ...(answer ? [answer] : []));
  const { image: url } = Object(input) as { image?: Json };
  if (url === undefined) return;
  const turn = (messages.at(-1)?.role === "user" && messages.pop()) || { role: "user" as const, content: "" };
  const { content, parts = content ? [{ type: "text", text: content }] : [] }: Message = turn;
  messages.push({ ...turn, parts: [...parts, { type: "image_url", image_url: { url } }] });
}

function withImages(role: Message["role"], content: string, file: string): Message {
  const pieces = content.split(IMAGE);
  if (pieces.length === 1) return { role, content };
  const parts = pieces.flatMap((piece, at): NonNullable<Message["parts"]> => {
    if (at % 2 === 0) return piece.trim() ? [{ type: "text", text: piece.trim() }] : [];
    if (/^(?:https?|data):/.test(piece)) return [{ type: "image_url", image_url: { url: piece } }];
    throw problemInFile(
      file,
      undefined,
      `the image ${piece} can't be sent from a file. Give its address or a data: URL`,
    );
  });
  return {
    role,
    parts,
    content: pieces
      .filter((_, at) => at % 2 === 0)
      .join("\n")
      .trim(),
  };
}
