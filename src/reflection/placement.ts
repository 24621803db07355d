import { lineAt, timesIn } from "../text/lines";

/** A line that only leads up to what follows: a caption, a heading, a rule or an opening tag. */
const LEADS_UP = /(?:[:：]\**|^\s*<\w[^<>]*>|^#+ .*|^[-=]{3,})\s*$/;
const OPENS_PROMPT = /^[ \t#]*(?:system|developer)\s*:\s*$/i;
/** As a first line, a title, a tag or a role is about the whole prompt. */
const OPENS_ALL = /^\s*(?:[#<-]|(?:system|developer)\s*:\s*$)/i;
const CAPTION = /^\p{L}[\p{L} ]{0,30}:/u;
const BRACKETS: Record<string, string> = { "{": "}", "[": "]" };

/** The first and the last of some lines that must stay together. */
type Span = readonly [number, number];

/** A text with a block of examples above the place where the row goes, and the lines that lead up to it. */
export function withBlock(
  text: string,
  block: string,
  slots: readonly string[],
  frozen: readonly string[],
): string {
  const lines = text.trimEnd().split("\n");
  const spans = [...blocksAmong(lines), ...frozen.flatMap((part) => spanOf(text, part))];
  let at = lineOfRow(lines, slots) ?? lastParagraph(lines);
  const above = (): number => lines.slice(0, at).findLastIndex((line) => line.trim() !== "");
  const leadsUp = (line = lines[above()] ?? ""): boolean =>
    at < lines.length && LEADS_UP.test(line) && !(above() === 0 && OPENS_ALL.test(line));
  while (above() >= 0 && (leadsUp() || spans.some(([first, last]) => first < at && at <= last))) at = above();
  const below = lines.slice(at).join("\n");
  const parts = [lines.slice(0, at).join("\n").trimEnd(), block, below.replace(/^\s*\n/, "")];
  return parts.filter(Boolean).join("\n\n") + text.slice(text.trimEnd().length);
}

/** The first placeholder that stands alone or after a caption, since one in a sentence is more often a name. */
function lineOfRow(lines: readonly string[], slots: readonly string[]): number | undefined {
  const leads = lines.map((line) => {
    const bare = line.replace(/(?:["'`,\s]|<\/\w+>)+$/, "");
    const slot = slots.find((one) => bare.endsWith(one));
    return slot && bare.slice(0, -slot.length);
  });
  return [
    leads.findIndex((lead) => lead !== undefined && !/[\p{L},] *$/u.test(lead)),
    leads.findLastIndex((lead, at) => lead !== undefined && at > 0),
    lines.findLastIndex((line) => slots.some((slot) => line.includes(slot))),
  ].find((at) => at >= 0);
}

/**
 * A prompt that ends in examples reads as a text to go on with, and a model then loses sight of the instruction.
 * So the last paragraph stays last, unless it has two captions from above, as the last of the author's examples does.
 */
function lastParagraph(lines: readonly string[]): number {
  const at = lines.findLastIndex((line) => line.trim() === "" || OPENS_PROMPT.test(line)) + 1;
  const captionsIn = (some: readonly string[]): string[] =>
    some.flatMap((line) => CAPTION.exec(line)?.[0] ?? []);
  const earlier = captionsIn(lines.slice(0, at));
  const repeated = new Set(captionsIn(lines.slice(at)).filter((caption) => earlier.includes(caption)));
  return repeated.size > 1 ? lines.length : at;
}

function spanOf(text: string, part: string): Span[] {
  const start = text.indexOf(part.trim());
  return start < 0 ? [] : [[lineAt(text, start), lineAt(text, start + part.trim().length)]];
}

/** What fences, triple quotes, tags and brackets enclose. */
function blocksAmong(lines: readonly string[]): Span[] {
  const spans: Span[] = [];
  const open: { at: number; closer: string }[] = [];
  let fence: number | undefined;
  for (const [at, written] of lines.entries()) {
    const line = written.trim();
    if (isFence(line)) {
      if (fence !== undefined) spans.push([fence, at]);
      fence = fence === undefined ? at : undefined;
    }
    if (fence !== undefined) continue;
    const closed = open.findLastIndex(({ closer }) =>
      closer.length > 1 ? line.endsWith(closer) : line.startsWith(closer),
    );
    const [block] = closed < 0 ? [] : open.splice(closed);
    // A tag around all of the text is the message itself, which the examples must not leave.
    const isAll = block?.at === 0 && at === lines.length - 1 && block.closer.length > 1;
    if (block && !isAll) spans.push([block.at, at]);
    const tag = /^<([\w-]+)[^<>]*>(?!.*<\/\1>)/.exec(line)?.[1];
    const closer = tag ? `</${tag}>` : BRACKETS[line.slice(-1)];
    if (closer) open.push({ at, closer });
  }
  return spans;
}

function isFence(line: string): boolean {
  return ["```", "~~~", '"""', "'''"].some(
    (marks) => timesIn(line, marks) === 1 && (line.startsWith(marks) || line.endsWith(marks)),
  );
}
