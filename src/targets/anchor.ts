import * as z from "zod";

export const anchorSchema = z.strictObject({
  before: z.string().describe("The text just before the prompt. Empty at the start of the file."),
  starts: z.string().describe("The prompt's first characters."),
  ends: z.string().describe("The prompt's last characters."),
  after: z.string().describe("The text just after the prompt. Empty at the end of the file."),
});

/** A part of a file, known by the text on both sides of each of its edges, so that it outlives edits on either side. */
export type Anchor = z.infer<typeof anchorSchema>;

export interface Span {
  start: number;
  end: number;
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

const CONTEXT_LENGTH = 32;

/** Takes as much context as it needs to be found again. */
export function anchorAt(text: string, { start, end }: Span): Anchor {
  for (let length = CONTEXT_LENGTH; ; length *= 2) {
    const anchor = {
      before: text.slice(Math.max(0, start - length), start),
      starts: text.slice(start, Math.min(end, start + length)),
      ends: text.slice(Math.max(start, end - length), end),
      after: text.slice(end, end + length),
    };
    if (length >= text.length || finds(anchor, text, { start, end })) return anchor;
  }
}

/** The anchor after an edit inside it. It prefers one that will still be right if the edit is undone. */
export function followedAnchor(anchor: Anchor, before: string, after: string): Anchor {
  const was = locate(before, anchor);
  if (typeof was === "string" || before === after) return anchor;
  const now = { start: was.start, end: was.end + after.length - before.length };
  const fresh = anchorAt(after, now);
  return !finds(fresh, before, was) && finds(anchor, after, now) ? anchor : fresh;
}

export function locate(text: string, anchor: Anchor): Span | "lost" | "ambiguous" {
  const found = betweenEdges(text, anchor);
  if (found === "ambiguous") return asWhole(text, anchor) ?? found;
  const frame = frameOf(text, anchor);
  if (!frame || (found !== "lost" && found.start >= frame.start && found.end <= frame.end)) return found;

  // The prompt's own words were found outside its surroundings: it has moved, or they are a similar prompt's.
  const framed = text.slice(frame.start, frame.end);
  if (framed.trim() === "") return found;
  return framed.startsWith(anchor.starts) || framed.endsWith(anchor.ends) ? frame : "ambiguous";
}

function betweenEdges(text: string, { before, starts, ends, after }: Anchor): Span | "lost" | "ambiguous" {
  const start = edgeOf(text, before, starts);
  if (typeof start === "string") return start;
  // The end is a start, read backwards.
  const fromEnd = edgeOf(reversed(text.slice(start)), reversed(after), reversed(ends));
  return typeof fromEnd === "string" ? fromEnd : { start, end: text.length - fromEnd };
}

/** An anchor that holds its whole prompt can tell twins apart by both sides at once. */
function asWhole(text: string, { before, starts, ends, after }: Anchor): Span | undefined {
  const at = only(indexesOf(text, before + starts + after));
  if (starts !== ends || typeof at === "string") return undefined;
  return { start: at + before.length, end: at + before.length + starts.length };
}

/** What lies between the prompt's surroundings, if both are beyond doubt. */
function frameOf(text: string, { before, after }: Anchor): Span | undefined {
  const start = endOfContext(text, before);
  const fromEnd = endOfContext(reversed(text.slice(start)), reversed(after));
  return start === undefined || fromEnd === undefined ? undefined : { start, end: text.length - fromEnd };
}

function endOfContext(text: string, context: string): number | undefined {
  // A short one was cut off by the edge of the file, and proves nothing anywhere else.
  if (context.length < CONTEXT_LENGTH) return text.startsWith(context) ? context.length : undefined;
  const at = only(indexesOf(text, context));
  return typeof at === "string" ? undefined : at + context.length;
}

function finds(anchor: Anchor, text: string, span: Span): boolean {
  const found = locate(text, anchor);
  return typeof found === "object" && found.start === span.start && found.end === span.end;
}

function edgeOf(text: string, outside: string, inside: string): number | "lost" | "ambiguous" {
  const afterOutside = outside === "" ? [0] : indexesOf(text, outside).map((index) => index + outside.length);
  const atInside = indexesOf(text, inside);
  const atBoth = afterOutside.filter((index) => text.startsWith(inside, index));
  if (atBoth.length > 0) return only(atBoth);
  if (atInside.length === 0) return only(afterOutside);

  const [inner, outer] = [only(atInside), only(afterOutside)];
  if (typeof inner === "string" || typeof outer === "string") return inner;
  // Words typed at the edge extend the prompt. Whole lines added there are its neighbours.
  return outer < inner && !text.slice(outer, inner).includes("\n") ? outer : inner;
}

function only(places: readonly number[]): number | "lost" | "ambiguous" {
  return places.length > 1 ? "ambiguous" : (places[0] ?? "lost");
}

function indexesOf(text: string, part: string): number[] {
  const indexes: number[] = [];
  if (part !== "")
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) indexes.push(at);
  return indexes;
}

function reversed(text: string): string {
  return text.split("").reverse().join("");
}
