import { clip } from "./clip";

const TROUBLE =
  /error|exception|traceback|\bfail(?:ed|s|ure)?\b|fatal|panic|denied|refused|not found|no such|timed? ?out|invalid|unable to|cannot/i;
/** So much of a line or a step says what kind it is. */
const SHAPE_LENGTH = 200;
const GAP_LENGTH = 40;

export interface Part {
  text: string;
  /** What it takes of the room. */
  length: number;
  /** The caller knows that it matters: 2 for an error, 1 for what is being looked into. */
  weight?: number;
}

/**
 * The places of the most telling parts of a long sequence that fit the room, in their order. Those are its ends, the
 * first of each kind of error, and then the parts that are least like the others.
 */
export function mostTelling(parts: readonly Part[], room: number): number[] {
  const shapes = parts.map(({ text }) => wordsOf(text));
  const partsWith = new Map<string, number>();
  for (const word of shapes.flat()) partsWith.set(word, (partsWith.get(word) ?? 0) + 1);
  const seen = new Map<string, number>();
  const ranked = parts.map(({ text, weight = 0 }, at) => {
    const words = shapes[at] ?? [];
    const repeats = seen.get(words.join()) ?? 0;
    seen.set(words.join(), repeats + 1);
    const isEnd = at === 0 || at === parts.length - 1;
    const rank = isEnd ? Infinity : repeats > 0 ? weight / 3 : 1 + weight + (TROUBLE.test(text) ? 1.5 : 0);
    const rarity = words.reduce((total, word) => total + 1 / (partsWith.get(word) ?? 1), 0);
    return { at, rank, rarity: repeats > 0 ? 0 : rarity, fromEnd: Math.min(at, parts.length - 1 - at) };
  });
  ranked.sort(
    (one, other) => other.rank - one.rank || other.rarity - one.rarity || one.fromEnd - other.fromEnd,
  );

  const kept = new Set<number>();
  const take = (at: number): void => {
    const length = parts[at]?.length ?? Infinity;
    if (kept.has(at) || length > room) return;
    kept.add(at);
    room -= length;
  };
  for (const { at, rank } of ranked) {
    take(at);
    // What came just before an error is often its cause.
    if (rank > 2 && kept.has(at)) take(at - 1);
  }
  return [...kept].sort((one, other) => one - other);
}

/** A long log, reduced by its lines. Unlike `clip`, it keeps an error that lies in the middle. */
export function digest(text: string, length: number): string {
  if (text.length <= length) return text;
  const whole = text.split("\n");
  // A quarter of the room goes to the very end, where a traceback or a tally takes several lines.
  let [split, tailLength] = [whole.length, 0];
  while (split > 0 && (tailLength += (whole[split - 1]?.length ?? 0) + 1) <= length / 4) split--;
  const lines = whole.slice(0, split).map((line) => clip(line, Math.ceil(length / 4)));
  const tail = whole.slice(split);
  const kept = mostTelling(
    lines.map((line) => ({ text: line, length: line.length + GAP_LENGTH })),
    length - tail.join("\n").length,
  );
  // With a few long lines there is nothing to choose between.
  if (kept.length === lines.length || kept.length < 2) return clip(text, length);
  const shown = [...kept, split].flatMap((at, place) => {
    const gap = at - (kept[place - 1] ?? -1) - 1;
    return [
      ...(gap > 0 ? [`[… ${gap} ${gap === 1 ? "line" : "lines"} left out …]`] : []),
      lines[at] ?? [],
    ].flat();
  });
  return [...shown, ...tail].join("\n");
}

/** Whether `clip` or `digest` has left something out of it. */
export function isShortened(text: string): boolean {
  return /^\[… \d+ \w+ left out …\]$/m.test(text);
}

/** Numbers differ between steps that are otherwise alike. */
function wordsOf(text: string): string[] {
  return [
    ...new Set(
      clip(text, SHAPE_LENGTH)
        .toLowerCase()
        .match(/\p{L}+/gu),
    ),
  ];
}
