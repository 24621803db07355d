import { hunksBetween } from "../text/lineDiff";
import { sentencesIn, sharedWords, wordSetOf, type Sentence } from "../text/sentences";

export interface Range {
  start: number;
  end: number;
}

/** Characters `start` up to `end` become `text`. */
export interface Edit extends Range {
  text: string;
}

/** The least that can be taken alone: one reworded sentence, or all that differs between two sentences that stay. */
export interface Piece extends Edit {
  /** Where its text starts in the new text. */
  at: number;
  isReworded: boolean;
}

type Pair = readonly [before: Sentence, after: Sentence];

/** Two sentences that share half of their words are one sentence, reworded. */
export const REWORDED = 0.5;
/** Pairing compares every changed sentence of a passage with every other. Past this, the passage is replaced whole. */
const MOST_COMPARISONS = 250_000;

export function piecesBetween(before: string, after: string): Piece[] {
  if (before === after) return [];
  const pieces: Piece[] = [];
  const last: Pair = [endOf(before), endOf(after)];
  let [start, at] = [0, 0];
  for (const [old, next] of [...pairsOf(sentencesIn(before), sentencesIn(after)), last]) {
    const [removed, added] = [before.slice(start, old.start), after.slice(at, next.start)];
    if (removed !== added) pieces.push(gapPiece(removed, added, start, at));
    if (old.text !== next.text) pieces.push({ ...old, text: next.text, at: next.start, isReworded: true });
    [start, at] = [old.end, next.end];
  }
  return pieces;
}

/** @param edits in order, not overlapping */
export function withEdits(text: string, edits: readonly Edit[]): string {
  const parts = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join("") + text.slice(edits.at(-1)?.end ?? 0);
}

/** How far edits move the text after them. */
export function growthOf(edits: readonly Edit[]): number {
  return edits.reduce((sum, { start, end, text }) => sum + text.length - (end - start), 0);
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

/** A range with the white space on both sides of it. */
export function withMargins(text: string, { start, end }: Range): Range {
  while (start > 0 && isBlank(text.charAt(start - 1))) start--;
  while (end < text.length && isBlank(text.charAt(end))) end++;
  return { start, end };
}

/** A range without the white space at its ends. A blank one shrinks to its start. */
export function withoutMargins(text: string, { start, end }: Range): Range {
  while (end > start && isBlank(text.charAt(end - 1))) end--;
  while (start < end && isBlank(text.charAt(start))) start++;
  return { start, end };
}

/** A range with the rest of its first and last lines. */
export function wholeLines(text: string, { start, end }: Range): Range {
  const lineEnd = text.indexOf("\n", end);
  return { start: start && text.lastIndexOf("\n", start - 1) + 1, end: lineEnd < 0 ? text.length : lineEnd };
}

function endOf({ length }: string): Sentence {
  return { start: length, end: length, text: "" };
}

/** Only white space is trimmed, so that a piece holds whole sentences. */
function gapPiece(removed: string, added: string, start: number, at: number): Piece {
  const shorter = Math.min(removed.length, added.length);
  const isShared = (index: number): boolean =>
    removed.at(index) === added.at(index) && isBlank(removed.at(index) ?? "");
  let [head, tail] = [0, 0];
  while (head < shorter && isShared(head)) head++;
  while (head + tail < shorter && isShared(-1 - tail)) tail++;
  const text = added.slice(head, added.length - tail);
  return { start: start + head, end: start + removed.length - tail, text, at: at + head, isReworded: false };
}

/** The sentences that stay, as they were or reworded, in order. */
function pairsOf(before: readonly Sentence[], after: readonly Sentence[]): Pair[] {
  const textsOf = (sentences: readonly Sentence[]): string[] => sentences.map(({ text }) => text);
  const last = { start: before.length, end: before.length, lines: [] };
  let [old, next] = [0, 0];
  return [...hunksBetween(textsOf(before), textsOf(after)), last].flatMap(({ start, end, lines }) => {
    const same = before.slice(old, start).map((sentence): Pair => [sentence, after[next++] as Sentence]);
    old = end;
    return same.concat(rewordedPairs(before.slice(start, end), after.slice(next, (next += lines.length))));
  });
}

/** The pairs, in order, whose likenesses add up to the most (Needleman and Wunsch). */
function rewordedPairs(before: readonly Sentence[], after: readonly Sentence[]): Pair[] {
  const comparisons = before.length * after.length;
  if (comparisons === 0 || comparisons > MOST_COMPARISONS) return [];
  interface Path {
    total: number;
    pair?: Pair;
    earlier?: Path;
  }
  const none: Path = { total: 0 };
  const afterWords = after.map((sentence) => ({ sentence, words: wordSetOf(sentence.text) }));
  let above: Path[] = [];
  for (const old of before) {
    const [oldWords, row] = [wordSetOf(old.text), [] as Path[]];
    for (const [column, { sentence, words }] of afterWords.entries()) {
      const [left = none, up = none, earlier = none] = [row[column - 1], above[column], above[column - 1]];
      const [best, gain] = [left.total > up.total ? left : up, rewordingScore(oldWords, words)];
      const total = earlier.total + gain;
      row.push(gain > 0 && total > best.total ? { total, pair: [old, sentence], earlier } : best);
    }
    above = row;
  }
  const pairs: Pair[] = [];
  for (let path = above.at(-1); path?.pair; path = path.earlier) pairs.push(path.pair);
  return pairs.reverse();
}

/** A sentence that only gains words, or only loses them, is still itself however many they are. */
function rewordingScore(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  const shared = sharedWords(one, other);
  const share = (2 * shared) / (one.size + other.size || 1);
  return share >= REWORDED || shared === Math.min(one.size, other.size) ? share : 0;
}
