import { parsedJson } from "../text/json";
import type { Reply } from "./chatModel";

interface Marks {
  open: string;
  close: string;
  /** Some chat templates write the opening mark themselves, so that the reply has only the closing one. */
  mayLackOpening?: boolean;
}

const TAG_NAME = "(?:\\w+[:_])?(?:think(?:ing)?|thoughts?|reasoning|scratchpad)";
/** As patterns. No group in them captures. */
const MARKS: Marks[] = [
  { open: "<(?:\\w+[:_])?think>", close: "</(?:\\w+[:_])?think>", mayLackOpening: true },
  { open: "\\[THINK\\]", close: "\\[/THINK\\]", mayLackOpening: true },
  { open: "◁think▷", close: "◁/think▷", mayLackOpening: true },
  { open: `<${TAG_NAME}>`, close: `</${TAG_NAME}>` },
  { open: "<\\|(?:START_THINKING|begin_of_thought)\\|>", close: "<\\|(?:END_THINKING|end_of_thought)\\|>" },
  { open: "<\\|channel>thought", close: "<channel\\|>" },
  {
    open: "(?:<\\|start\\|>assistant)?<\\|channel\\|>analysis<\\|message\\|>",
    close: "<\\|channel\\|>final(?: ?<\\|constrain\\|>\\w+)?<\\|message\\|>",
  },
];
/** Tokens that some of those models put around the answer that follows. */
const AROUND_THE_ANSWER =
  /^<\|(?:START_RESPONSE|begin_of_solution)\|>\s*|\n*<\|(?:END_RESPONSE|end_of_solution|return|end)\|>$/g;

/** Takes off the reasoning that a model wrote before its answer. A mark that the answer only speaks of stays. */
export function withoutReasoning(reply: Reply): Reply {
  let { text } = reply;
  for (let isFirst = true; ; isFirst = false) {
    const end = endOfBlock(text, reply.cutOff) ?? (isFirst ? endOfUnopened(text) : undefined);
    if (end === Infinity) return { ...reply, text: "", cutOff: true };
    if (end === undefined) return isFirst ? reply : { ...reply, text: text.replace(AROUND_THE_ANSWER, "") };
    text = text.slice(end).trimStart();
  }
}

/** Where the reasoning that a text starts with ends. Infinity if it never does. */
function endOfBlock(text: string, isCutOff: boolean): number | undefined {
  for (const marks of MARKS) {
    const opening = new RegExp(`^\\s*${marks.open}`, "i").exec(text)?.[0];
    if (opening === undefined) continue;
    const rest = text.slice(opening.length);
    const first = new RegExp(marks.close, "i").exec(rest);
    // As in "<think> tags hold reasoning", and "<think> and </think> go around it".
    if (!first) return !isCutOff && /^(?: \p{Ll}|[,.]|$)/u.test(rest) ? undefined : Infinity;
    if (/^ (?:and|or) $/.test(rest.slice(0, first.index))) return undefined;
    return opening.length + (endOfClosing(rest, marks) ?? first.index + first[0].length);
  }
  return undefined;
}

function endOfUnopened(text: string): number | undefined {
  return MARKS.flatMap((marks) => (marks.mayLackOpening ? (endOfClosing(text, marks) ?? []) : []))[0];
}

/** The end of the first closing mark that is not spoken of, and closes nothing that the text opens. */
function endOfClosing(text: string, { open, close }: Marks): number | undefined {
  if (new RegExp(`^\\s*${close}\\s*$`, "i").test(text)) return undefined;
  let depth = 0;
  for (const { 0: mark, 1: opening, index } of text.matchAll(new RegExp(`(${open})|${close}`, "gi"))) {
    const end = index + mark.length;
    const isSpokenOf = isInASentence(text.slice(Math.max(0, index - 2), index), text.slice(end, end + 1));
    if (opening) depth += isSpokenOf ? 0 : 1;
    else if (depth > 0) depth--;
    else if (!isSpokenOf) return isEnclosed(text.slice(0, index), text.slice(end)) ? undefined : end;
  }
  return undefined;
}

function isInASentence(before: string, after: string): boolean {
  const isQuoted = /[`"'“(*]$/.test(before) && /[`"'”)*]/.test(after);
  return isQuoted || (/[^.!?\s] $/.test(before) && /^[\s,.:;)]?$/.test(after));
}

/** Inside a code fence, a JSON value or an element, as the text of a proposal is. */
function isEnclosed(before: string, after: string): boolean {
  const hasOpenFence = (text: string): boolean => (text.match(/^```/gm)?.length ?? 0) % 2 === 1;
  if (hasOpenFence(before) && hasOpenFence(after)) return true;
  if (parsedJson(before + after) !== undefined) return true;
  const opened = new Set<string>();
  for (const [, slash, name = ""] of after.matchAll(/<(\/?)(\w+)>/g)) {
    if (!slash) opened.add(name);
    else if (!opened.has(name) && before.includes(`<${name}>`)) return true;
  }
  return false;
}
