import type { Anchor } from "./anchor";
import { Unreadable, type StringValue } from "./outline";

const CONTEXT_LENGTH = 32;
/** Enough source to hold that much once its white space is gone. */
const CONTEXT_WINDOW = 400;

/** Knows a string by its decoded ends and the code around it, less all that a formatter would change. */
export function literalAnchorOf(source: string, { start, end, text }: StringValue): Anchor {
  const squeezed = (from: number, to: number): string =>
    source.slice(Math.max(0, from), to).replace(/[\s"'`,;]/g, "");
  return {
    before: squeezed(start - CONTEXT_WINDOW, start).slice(-CONTEXT_LENGTH),
    starts: text.slice(0, CONTEXT_LENGTH),
    ends: text.slice(-CONTEXT_LENGTH),
    after: squeezed(end, end + CONTEXT_WINDOW).slice(0, CONTEXT_LENGTH),
  };
}

/** Any two of its four marks will do. The string's own words count for more, as code repeats itself. */
export function literalOfAnchor(
  source: string,
  strings: readonly StringValue[],
  anchor: Anchor,
): StringValue {
  const scored = strings.map((value) => {
    const { before, starts, ends, after } = literalAnchorOf(source, value);
    const own = Number(starts === anchor.starts) + Number(ends === anchor.ends);
    return { value, score: 1.1 * own + Number(before === anchor.before) + Number(after === anchor.after) };
  });
  const [best, second] = scored
    .filter(({ score }) => score >= 2)
    .sort((one, other) => other.score - one.score);
  if (!best) throw new Unreadable("the string to optimize is no longer there");
  if (second?.score === best.score)
    throw new Unreadable("the string to optimize matches more than one place");
  return best.value;
}
