import type { Anchor, Span } from "./anchor";
import { readable, Unreadable, type StringValue } from "./outline";

const CONTEXT_LENGTH = 32;
/** So many characters of source hold one of code, even with deep indentation. */
const SOURCE_PER_CHARACTER = 12.5;

/** Knows a string by its decoded ends and the code around it, less all that a formatter would change. */
export function literalAnchorOf(source: string, value: StringValue, length = CONTEXT_LENGTH): Anchor {
  const { before, after } = codeAround(source, value, length);
  return {
    before: before.slice(-length),
    starts: value.text.slice(0, CONTEXT_LENGTH),
    ends: value.text.slice(-CONTEXT_LENGTH),
    after: after.slice(0, length),
  };
}

/** With as much of the code around it as tells it from its twins. */
export function distinctAnchorOf(
  source: string,
  strings: readonly StringValue[],
  value: StringValue,
): Anchor {
  const twins = strings.filter(({ text }) => text.startsWith(value.text.slice(0, CONTEXT_LENGTH)));
  for (let length = CONTEXT_LENGTH; ; length *= 2) {
    const anchor = literalAnchorOf(source, value, length);
    if (twins.length < 2 || length >= source.length) return anchor;
    if (readable(() => literalOfAnchor(source, twins, anchor))?.start === value.start) return anchor;
  }
}

export function contextLengthOf({ before, after }: Anchor): number {
  return Math.max(CONTEXT_LENGTH, before.length, after.length);
}

/** Any two of its four marks will do. The string's own words count for more, as code repeats itself. */
export function literalOfAnchor(
  source: string,
  strings: readonly StringValue[],
  anchor: Anchor,
): StringValue {
  const [before, starts, ends, after] = [
    squeezed(anchor.before),
    anchor.starts.trim(),
    anchor.ends.trim(),
    squeezed(anchor.after),
  ];
  // A mark may have any length. One that is just as we would write it settles a tie.
  const scoreOf = (mark: string, fits: boolean, isExact: boolean): number =>
    isExact ? 1.01 : Number(mark !== "" && fits);
  const scored = strings.map((value) => {
    const [code, own, text] = [
      codeAround(source, value, contextLengthOf(anchor)),
      literalAnchorOf(source, value),
      value.text.trim(),
    ];
    const words =
      scoreOf(starts, text.startsWith(starts), own.starts === anchor.starts) +
      scoreOf(ends, text.endsWith(ends), own.ends === anchor.ends);
    const around =
      scoreOf(before, code.before.endsWith(before), own.before === anchor.before) +
      scoreOf(after, code.after.startsWith(after), own.after === anchor.after);
    return { value, score: 1.1 * words + around };
  });
  const [best, second] = scored
    .filter(({ score }) => score >= 2)
    .sort((one, other) => other.score - one.score);
  if (!best) throw new Unreadable("the string to optimize is no longer there");
  if (second?.score === best.score)
    throw new Unreadable("the string to optimize matches more than one place");
  return best.value;
}

function codeAround(source: string, { start, end }: Span, length: number): { before: string; after: string } {
  return {
    before: squeezed(source.slice(Math.max(0, start - length * SOURCE_PER_CHARACTER), start)),
    after: squeezed(source.slice(end, end + length * SOURCE_PER_CHARACTER)),
  };
}

function squeezed(code: string): string {
  return code.replace(/[\s"'`,;]/g, "");
}
