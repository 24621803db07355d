import { KeptParts, timesAsLines } from "../requests/keptParts";
import type { Place } from "../targets/place";
import type { Target } from "../targets/target";

/** Jinja's and Mustache's. The groups are the name that a tag opens, and the name that it closes. */
const BLOCK_TAGS = [
  /\{%[-+]?\s*(?:(if|for|macro|block|filter|call|raw|with)|end(if|for|macro|block|filter|call|raw|with))\b/g,
  /\{\{~?\s*(?:[#^]\s*([\w.-]+)|\/\s*([\w.-]+))/g,
];

/**
 * Why a text may not take the place of what a target holds now, as the end of "That would …".
 * Each proposal was checked whole, but some of its hunks, or its merge with the user's typing, never were.
 */
export function faultOfMix(target: Target, place: Place, text: string): string | undefined {
  if (text === place.text) return undefined;
  const [frozen] = frozenLinesChanged(target.frozen, place.text, text);
  if (frozen !== undefined) return `change lines that are frozen: ${frozen}`;
  const kept = new KeptParts(target, place);
  const [lost, gained] = [kept.lostBetween(place.text, text), kept.lostBetween(text, place.text)];
  if (lost !== undefined) return `take ${lost} out of the prompt`;
  if (gained !== undefined) return `bring in ${gained}, which the prompt no longer has`;
  const fault = kept.faultOf(text)?.replace(/^The proposal/, "the text");
  if (fault !== undefined) return `break the prompt's placeholders: ${fault.replace(/\.$/, "")}`;
  if (
    BLOCK_TAGS.some(
      (tags) => place.text.search(tags) >= 0 && isNested(place.text, tags) && !isNested(text, tags),
    )
  )
    return "leave a block of the template without its start or its end";
  return target.outputSchema && isJson(place.text) && !isJson(text) ? "leave the schema invalid" : undefined;
}

export function frozenLinesChanged(frozen: readonly string[] = [], before: string, after: string): string[] {
  return frozen.filter((lines) => timesAsLines(after, lines) < timesAsLines(before, lines));
}

function isNested(text: string, tags: RegExp): boolean {
  const open: string[] = [];
  for (const [, opened, closed] of text.matchAll(tags)) {
    if (opened) open.push(opened);
    else if (open.pop() !== closed) return false;
  }
  return open.length === 0;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
